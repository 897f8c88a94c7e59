package io.authcsher.lake.internal.table.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive values of one clear column. They are held as longs or as bytes, and become objects
 * only for a caller that uses them as a list.
 */
public final class ClearValues extends AbstractList<@Nullable Object> implements RandomAccess {
  /** A decimal of up to this many digits fits in a long. */
  private static final int LONG_DIGITS = 18;

  private final ValueType type;
  private final boolean[] present;
  private final long[] numbers;
  private final byte[][] bytes;

  /** Starts with that many NULLs. */
  ClearValues(ValueType type, int size) {
    this.type = type;
    this.present = new boolean[size];
    this.numbers = new long[isLong(type) ? size : 0];
    this.bytes = new byte[isLong(type) ? 0 : size][];
  }

  /** Returns true if the type's values are given by {@link #longAt}, not {@link #bytesAt}. */
  public static boolean isLong(ValueType type) {
    return switch (type.kind()) {
      case STRING, BINARY -> false;
      case DECIMAL -> type.precision() <= LONG_DIGITS;
      default -> true;
    };
  }

  /** Returns whole numbers that start at the first, and go up by the step. */
  public static ClearValues counting(ValueType type, long first, int step, int size) {
    ClearValues column = new ClearValues(type, size);
    for (int at = 0; at < size; at++) {
      column.putLong(at, first + (long) step * at);
    }
    return column;
  }

  static ClearValues of(ValueType type, List<@Nullable Object> values) {
    ClearValues column = new ClearValues(type, values.size());
    for (int at = 0; at < values.size(); at++) {
      column.put(at, values.get(at));
    }
    return column;
  }

  static ClearValues repeating(ValueType type, @Nullable Object value, int size) {
    ClearValues column = new ClearValues(type, size);
    if (value != null && size > 0) {
      column.put(0, value);
      Arrays.fill(column.present, true);
      if (isLong(type)) {
        Arrays.fill(column.numbers, column.numbers[0]);
      } else {
        Arrays.fill(column.bytes, column.bytes[0]);
      }
    }
    return column;
  }

  public ValueType type() {
    return type;
  }

  public boolean isNullAt(int at) {
    return !present[at];
  }

  /**
   * Returns a float or a double as a double's bits, a decimal as its unscaled number, and any other
   * value as {@link Values#toLong} does.
   */
  public long longAt(int at) {
    return numbers[at];
  }

  /**
   * Returns bytes, text in UTF-8, or a long decimal's unscaled number in two's complement. Equal
   * values may share the array, so the caller must not change it.
   */
  public byte[] bytesAt(int at) {
    return requireNonNull(bytes[at]);
  }

  @Override
  public @Nullable Object get(int at) {
    if (isNullAt(Objects.checkIndex(at, size()))) {
      return null;
    }
    return switch (type.kind()) {
      case FLOAT -> (float) Double.longBitsToDouble(numbers[at]);
      case DOUBLE -> Double.longBitsToDouble(numbers[at]);
      case DECIMAL ->
          isLong(type)
              ? BigDecimal.valueOf(numbers[at], type.scale())
              : new BigDecimal(new BigInteger(bytes[at]), type.scale());
      case STRING -> new String(bytes[at], UTF_8);
      case BINARY -> bytes[at].clone();
      default -> Values.fromLong(type.kind(), numbers[at]);
    };
  }

  @Override
  public int size() {
    return present.length;
  }

  void putLong(int at, long number) {
    present[at] = true;
    numbers[at] = number;
  }

  void putDouble(int at, double number) {
    putLong(at, Double.doubleToRawLongBits(number));
  }

  /** Takes what {@link #bytesAt} gives, also for a decimal that fits in a long. */
  void putBytes(int at, byte[] value) {
    if (isLong(type)) {
      putLong(at, new BigInteger(value).longValue());
    } else {
      present[at] = true;
      bytes[at] = value;
    }
  }

  void copy(int at, ClearValues from, int source) {
    present[at] = true;
    if (numbers.length > 0) {
      numbers[at] = from.numbers[source];
    } else {
      bytes[at] = from.bytes[source];
    }
  }

  private void put(int at, @Nullable Object value) {
    if (value == null) {
      return;
    }
    switch (type.kind()) {
      case FLOAT, DOUBLE -> putDouble(at, ((Number) value).doubleValue());
      case DECIMAL, STRING, BINARY -> putBytes(at, ParquetTypes.toBytes(type, value));
      default -> putLong(at, Values.toLong(value));
    }
  }
}
