package io.authcsher.spark.internal.catalyst;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Converts between the lake's types and values, and those in Spark's internal rows. */
public final class SparkTypes {
  private SparkTypes() {}

  public static DataType toSpark(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> DataTypes.BooleanType;
      case BYTE -> DataTypes.ByteType;
      case SHORT -> DataTypes.ShortType;
      case INT -> DataTypes.IntegerType;
      case LONG -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DECIMAL -> DataTypes.createDecimalType(type.precision(), type.scale());
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case TIMESTAMP_NTZ -> DataTypes.TimestampNTZType;
      case STRING -> DataTypes.StringType;
      case BINARY -> DataTypes.BinaryType;
    };
  }

  public static Field toField(StructField field) {
    if (field.dataType() instanceof DecimalType decimal) {
      return new Field(field.name(), ValueType.decimal(decimal.precision(), decimal.scale()));
    }
    return Arrays.stream(ValueType.Kind.values())
        .filter(kind -> kind != ValueType.Kind.DECIMAL)
        .map(kind -> new Field(field.name(), ValueType.of(kind)))
        .filter(candidate -> toSpark(candidate.type()).equals(field.dataType()))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "Column %s has the type %s, which a table cannot hold. Flatten it, cast it, or leave it out."
                        .formatted(quote(field.name()), quote(field.dataType().simpleString()))));
  }

  public static @Nullable Object get(SpecializedGetters row, int position, ValueType type) {
    if (row.isNullAt(position)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> row.getBoolean(position);
      case BYTE -> row.getByte(position);
      case SHORT -> row.getShort(position);
      case INT -> row.getInt(position);
      case LONG -> row.getLong(position);
      case FLOAT -> row.getFloat(position);
      case DOUBLE -> row.getDouble(position);
      case DECIMAL -> row.getDecimal(position, type.precision(), type.scale()).toJavaBigDecimal();
      case DATE -> Values.fromLong(type.kind(), row.getInt(position));
      case TIMESTAMP, TIMESTAMP_NTZ -> Values.fromLong(type.kind(), row.getLong(position));
      case STRING -> row.getUTF8String(position).toString();
      case BINARY -> row.getBinary(position);
    };
  }

  public static @Nullable Object[] valuesOf(SpecializedGetters row, List<Field> fields) {
    @Nullable Object[] values = new Object[fields.size()];
    for (int position = 0; position < values.length; position++) {
      values[position] = get(row, position, fields.get(position).type());
    }
    return values;
  }

  public static @Nullable Object toInternal(@Nullable Object value, ValueType type) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case DECIMAL -> Decimal.apply((BigDecimal) value, type.precision(), type.scale());
      case DATE -> (int) Values.toLong(value);
      case TIMESTAMP, TIMESTAMP_NTZ -> Values.toLong(value);
      case STRING -> UTF8String.fromString((String) value);
      default -> value;
    };
  }
}
