package io.authcsher.lake.internal.table.schema;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.DigitCodec;
import io.authcsher.lake.internal.table.encoding.Encoding;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns a protected column's values into all of its digits, those of its bins included. Text is
 * stored as its category's number.
 */
public final class ColumnCodec {
  private final DigitCodec numbers;
  private final Encoding encoding;
  private final @Nullable List<String> texts;
  private final @Nullable ToIntFunction<Object> binOf;

  public ColumnCodec(Column column, Encoding encoding, boolean rounds) {
    Bins bins = column.bins();
    this.encoding = encoding;
    this.texts = column.type().equals(ValueType.STRING) ? requireNonNull(bins).values() : null;
    this.binOf = bins == null ? null : bins.finder(column.field());
    this.numbers =
        new DigitCodec(
            texts == null ? column.field() : new Field(column.name(), ValueType.INT),
            encoding,
            rounds);
  }

  /** Returns false if the encoding cannot hold the value. The record's indicators must be zero. */
  public boolean encode(@Nullable Object value, int[][] digits, int record) {
    if (value == null || binOf == null) {
      return numbers.encode(value, digits, record);
    }
    int bin = binOf.applyAsInt(value);
    if (encoding.indicators() > 0) {
      digits[encoding.position(Encoding.indicator(bin))][record] = 1;
    }
    return numbers.encode(texts == null ? value : bin, digits, record);
  }

  public @Nullable Object decode(int[][] digits, int record) {
    Object value = numbers.decode(digits, record);
    return value == null || texts == null ? value : texts.get((int) value);
  }
}
