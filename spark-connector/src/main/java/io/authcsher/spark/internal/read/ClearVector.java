package io.authcsher.spark.internal.read;

import io.authcsher.lake.internal.table.parquet.ClearValues;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Lets Spark's generated code read a clear column where it lies. */
final class ClearVector extends ColumnVector {
  private final ClearValues values;
  private final boolean isLong;

  ClearVector(ClearValues values) {
    super(SparkTypes.toSpark(values.type()));
    this.values = values;
    this.isLong = ClearValues.isLong(values.type());
  }

  @Override
  public boolean hasNull() {
    return numNulls() > 0;
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, values.size()).filter(values::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return values.isNullAt(row);
  }

  @Override
  public boolean getBoolean(int row) {
    return values.longAt(row) != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) values.longAt(row);
  }

  @Override
  public short getShort(int row) {
    return (short) values.longAt(row);
  }

  @Override
  public int getInt(int row) {
    return (int) values.longAt(row);
  }

  @Override
  public long getLong(int row) {
    return values.longAt(row);
  }

  @Override
  public float getFloat(int row) {
    return (float) getDouble(row);
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(values.longAt(row));
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    return isLong
        ? Decimal.apply(values.longAt(row), precision, scale)
        : Decimal.apply((BigDecimal) values.get(row), precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : UTF8String.fromBytes(values.bytesAt(row));
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    return (byte[]) values.get(row);
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw notNested();
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw notNested();
  }

  @Override
  public ColumnVector getChild(int position) {
    throw notNested();
  }

  @Override
  public void close() {}

  private static UnsupportedOperationException notNested() {
    return new UnsupportedOperationException("a table has no nested columns");
  }
}
