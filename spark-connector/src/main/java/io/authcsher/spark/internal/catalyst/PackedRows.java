package io.authcsher.spark.internal.catalyst;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Evaluates expressions into Spark's compact rows. Unlike Spark's own projections it generates no
 * code, which would take longer than most answers do.
 */
final class PackedRows {
  private final List<Expression> expressions;
  private final List<DataType> types;
  private final UnsafeRowWriter writer;

  PackedRows(List<Expression> expressions) {
    this.expressions = expressions;
    this.types = expressions.stream().map(Expression::dataType).toList();
    this.writer = new UnsafeRowWriter(expressions.size());
  }

  /** Returns a new row. Rows of equal values are equal. */
  UnsafeRow pack(InternalRow input) {
    writer.reset();
    writer.zeroOutNullBytes();
    for (int at = 0; at < types.size(); at++) {
      Object value = expressions.get(at).eval(input);
      if (value == null) {
        writer.setNullAt(at);
      } else if (types.get(at) instanceof DecimalType type) {
        writer.write(at, (Decimal) value, type.precision(), type.scale());
      } else {
        write(at, value);
      }
    }
    return writer.getRow().copy();
  }

  private void write(int at, Object value) {
    if (value instanceof Long number) {
      writer.write(at, number.longValue());
    } else if (value instanceof Integer number) {
      writer.write(at, number.intValue());
    } else if (value instanceof Double number) {
      writer.write(at, number.isNaN() ? Double.NaN : number.doubleValue());
    } else if (value instanceof UTF8String text) {
      writer.write(at, text);
    } else if (value instanceof Boolean truth) {
      writer.write(at, truth.booleanValue());
    } else if (value instanceof Float number) {
      writer.write(at, number.isNaN() ? Float.NaN : number.floatValue());
    } else if (value instanceof Short number) {
      writer.write(at, number.shortValue());
    } else if (value instanceof Byte number) {
      writer.write(at, number.byteValue());
    } else {
      writer.write(at, (byte[]) value);
    }
  }
}
