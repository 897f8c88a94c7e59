package io.authcsher.spark.internal.exec;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.kernel.query.InputRows;
import java.math.BigInteger;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.Decimal;

/** Lets the lake read Spark's rows where they lie. */
final class SparkRows implements InputRows {
  private final Iterator<InternalRow> rows;
  private InternalRow row = InternalRow.empty();

  SparkRows(Iterator<InternalRow> rows) {
    this.rows = rows;
  }

  @Override
  public boolean next() {
    if (!rows.hasNext()) {
      return false;
    }
    row = rows.next();
    return true;
  }

  @Override
  public boolean isNullAt(int column) {
    return row.isNullAt(column);
  }

  @Override
  public long longAt(int column, ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> row.getBoolean(column) ? 1 : 0;
      case BYTE -> row.getByte(column);
      case SHORT -> row.getShort(column);
      case INT, DATE -> row.getInt(column);
      case DECIMAL -> {
        Decimal decimal = decimalAt(column, type);
        yield decimal.scale() == type.scale()
            ? decimal.toUnscaledLong()
            : unscaledAt(column, type).longValueExact();
      }
      default -> row.getLong(column);
    };
  }

  @Override
  public double doubleAt(int column, ValueType type) {
    return switch (type.kind()) {
      case FLOAT -> row.getFloat(column);
      case DECIMAL -> decimalAt(column, type).toDouble();
      default -> row.getDouble(column);
    };
  }

  @Override
  public BigInteger unscaledAt(int column, ValueType type) {
    return decimalAt(column, type).toJavaBigDecimal().setScale(type.scale()).unscaledValue();
  }

  @Override
  public byte[] bytesAt(int column, ValueType type) {
    return type.kind() == ValueType.Kind.STRING
        ? row.getUTF8String(column).getBytes()
        : row.getBinary(column);
  }

  private Decimal decimalAt(int column, ValueType type) {
    return row.getDecimal(column, type.precision(), type.scale());
  }
}
