package io.authcsher.spark.internal.client;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/**
 * Writes Spark's rows for the Python package. A value that JSON has no form for is an object of one
 * field, whose name tells its type.
 */
record PythonValues(JsonWriter json) {
  private interface Content {
    void write() throws IOException;
  }

  void row(InternalRow row, List<DataType> types) throws IOException {
    json.beginArray();
    for (int at = 0; at < types.size(); at++) {
      cell(row, at, types.get(at));
    }
    json.endArray();
  }

  private void cell(SpecializedGetters holder, int position, DataType type) throws IOException {
    if (holder.isNullAt(position)) {
      json.nullValue();
      return;
    }
    Object value = holder.get(position, type);
    if (type instanceof ArrayType list) {
      array((ArrayData) value, list.elementType());
    } else if (type instanceof MapType map) {
      tagged("map", () -> entries((MapData) value, map));
    } else if (type instanceof StructType struct) {
      tagged("map", () -> fields((InternalRow) value, struct.fields()));
    } else {
      scalar(value, type);
    }
  }

  private void scalar(Object value, DataType type) throws IOException {
    if (value instanceof Boolean flag) {
      json.value(flag);
    } else if (value instanceof UTF8String text) {
      json.value(text.toString());
    } else if (value instanceof Decimal decimal) {
      tagged("decimal", () -> json.value(decimal.toJavaBigDecimal().toPlainString()));
    } else if (value instanceof Double || value instanceof Float) {
      tagged("float", () -> json.value(Double.toString(((Number) value).doubleValue())));
    } else if (type instanceof NumericType) {
      json.value((Number) value);
    } else if (type.equals(DataTypes.BinaryType)) {
      tagged("bytes", () -> json.value(Base64.getEncoder().encodeToString((byte[]) value)));
    } else if (type instanceof DayTimeIntervalType) {
      tagged("interval", () -> json.value((Number) value));
    } else if (List.of(DataTypes.DateType, DataTypes.TimestampType, DataTypes.TimestampNTZType)
        .contains(type)) {
      tagged(type.typeName(), () -> json.value((Number) value));
    } else {
      Cast text = new Cast(new Literal(value, type), DataTypes.StringType, Option.apply("UTC"));
      Object shown = text.eval(null);
      json.value(shown == null ? null : shown.toString());
    }
  }

  private void array(ArrayData items, DataType type) throws IOException {
    json.beginArray();
    for (int at = 0; at < items.numElements(); at++) {
      cell(items, at, type);
    }
    json.endArray();
  }

  private void entries(MapData map, MapType type) throws IOException {
    json.beginArray();
    for (int at = 0; at < map.numElements(); at++) {
      json.beginArray();
      cell(map.keyArray(), at, type.keyType());
      cell(map.valueArray(), at, type.valueType());
      json.endArray();
    }
    json.endArray();
  }

  private void fields(InternalRow struct, StructField[] fields) throws IOException {
    json.beginArray();
    for (int at = 0; at < fields.length; at++) {
      json.beginArray().value(fields[at].name());
      cell(struct, at, fields[at].dataType());
      json.endArray();
    }
    json.endArray();
  }

  private void tagged(String tag, Content content) throws IOException {
    json.beginObject().name(tag);
    content.write();
    json.endObject();
  }
}
