package io.authcsher.spark.internal.exec;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;

/**
 * Consecutive columns of Spark's rows, as {@link KeyBytes}.
 *
 * @param grouping true if 0.0 and -0.0 are to be one key, as they are in a GROUP BY
 */
record KeyColumns(List<ValueType> types, int first, boolean grouping) {
  static List<ValueType> typesOf(StructType schema, int first, int count) {
    return Arrays.stream(schema.fields(), first, first + count)
        .map(field -> SparkTypes.toField(field).type())
        .toList();
  }

  void put(InternalRow row, KeyBytes key) {
    for (int at = 0; at < types.size(); at++) {
      ValueType type = types.get(at);
      int column = first + at;
      if (row.isNullAt(column)) {
        key.putNull();
        continue;
      }
      switch (type.kind()) {
        case STRING -> key.putBytes(row.getUTF8String(column).getBytes());
        case BINARY -> key.putBytes(row.getBinary(column));
        case FLOAT, DOUBLE -> {
          double number = doubleAt(row, column, type);
          key.putLong(Double.doubleToLongBits(grouping ? number + 0.0 : number));
        }
        default -> {
          if (type.precision() > KeyBytes.LONG_DIGITS) {
            key.putBytes(wideAt(row, column, type).toByteArray());
          } else {
            key.putLong(longAt(row, column, type));
          }
        }
      }
    }
  }

  /** Returns the size of some rows' keys. It runs in a task, so it takes what Spark can send. */
  static long bytesOf(Iterator<InternalRow> rows, StructType schema, int first, int count) {
    KeyColumns columns = new KeyColumns(typesOf(schema, first, count), first, false);
    KeyBytes key = new KeyBytes();
    long bytes = 0;
    while (rows.hasNext()) {
      key.clear();
      columns.put(rows.next(), key);
      bytes += key.view().remaining();
    }
    return bytes;
  }

  static double doubleAt(InternalRow row, int column, ValueType type) {
    return type.kind() == ValueType.Kind.FLOAT ? row.getFloat(column) : row.getDouble(column);
  }

  /** Returns the unscaled number of a decimal of any precision. */
  static BigInteger wideAt(InternalRow row, int column, ValueType type) {
    return row.getDecimal(column, type.precision(), type.scale())
        .toJavaBigDecimal()
        .setScale(type.scale())
        .unscaledValue();
  }

  /** Returns a boolean, an integer, a date, a time, or the unscaled number of a short decimal. */
  static long longAt(InternalRow row, int column, ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> row.getBoolean(column) ? 1 : 0;
      case BYTE -> row.getByte(column);
      case SHORT -> row.getShort(column);
      case INT, DATE -> row.getInt(column);
      case DECIMAL -> {
        Decimal decimal = row.getDecimal(column, type.precision(), type.scale());
        yield decimal.scale() == type.scale()
            ? decimal.toUnscaledLong()
            : wideAt(row, column, type).longValueExact();
      }
      default -> row.getLong(column);
    };
  }
}
