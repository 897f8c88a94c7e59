package io.authcsher.lake.internal.table.encoding;

import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns one column's values into digits and back. Digits are held as digits[digit][record]. */
public final class DigitCodec {
  private final Field field;
  private final Encoding encoding;
  private final boolean rounds;
  private final BigInteger origin;
  private final int[] shifts;
  private final long[] masks;
  private final boolean fitsLong;
  private final long min;
  private final long max;
  private final long longOrigin;
  private final FloatGrid grid;

  /** Unless it rounds, the codec takes only floats that read back equal. */
  public DigitCodec(Field field, Encoding encoding, boolean rounds) {
    this.field = field;
    this.encoding = encoding;
    this.rounds = rounds;
    this.origin = encoding.origin();
    this.shifts = IntStream.range(0, encoding.valueDigits()).map(encoding::shift).toArray();
    this.masks =
        IntStream.range(0, shifts.length)
            .mapToLong(digit -> (1L << encoding.bits(digit)) - 1)
            .toArray();
    this.fitsLong = Math.max(encoding.min().bitLength(), encoding.max().bitLength()) < Long.SIZE;
    this.min = encoding.min().longValue();
    this.max = encoding.max().longValue();
    this.longOrigin = origin.longValue();
    this.grid = new FloatGrid(encoding.scale());
  }

  /** Returns false if the encoding cannot hold the value. */
  public boolean encode(@Nullable Object value, int[][] digits, int record) {
    if (encoding.nullable()) {
      digits[shifts.length][record] = value == null ? 0 : 1;
    }
    if (value == null) {
      putWide(origin.negate(), digits, record);
      return encoding.nullable();
    }
    if (field.type().isFloatingPoint()) {
      return putFloat(((Number) value).doubleValue(), digits, record);
    }
    return value instanceof BigDecimal decimal
        ? put(
            decimal.setScale(encoding.scale(), RoundingMode.UNNECESSARY).unscaledValue(),
            digits,
            record)
        : putNarrow(Values.toLong(value), digits, record);
  }

  public @Nullable Object decode(int[][] digits, int record) {
    if (encoding.nullable() && digits[shifts.length][record] == 0) {
      return null;
    }
    if (!fitsLong) {
      BigInteger scaled = origin;
      for (int digit = 0; digit < shifts.length; digit++) {
        scaled =
            scaled.add(
                BigInteger.valueOf(Integer.toUnsignedLong(digits[digit][record]))
                    .shiftLeft(shifts[digit]));
      }
      return valueOf(encoding.inUnits(scaled));
    }
    long scaled = longOrigin;
    for (int digit = 0; digit < shifts.length; digit++) {
      scaled += Integer.toUnsignedLong(digits[digit][record]) << shifts[digit];
    }
    return field.type().isFloatingPoint() || field.type().kind() == ValueType.Kind.DECIMAL
        ? valueOf(BigDecimal.valueOf(scaled, encoding.scale()))
        : Values.fromLong(field.type().kind(), scaled);
  }

  /** A file that is older than its column's type has fewer decimal places than the type. */
  private Number valueOf(BigDecimal stored) {
    return switch (field.type().kind()) {
      case DOUBLE -> (Number) stored.doubleValue();
      case FLOAT -> (Number) stored.floatValue();
      default -> stored.setScale(field.type().scale(), RoundingMode.UNNECESSARY);
    };
  }

  private boolean putFloat(double value, int[][] digits, int record) {
    boolean acceptable = rounds || grid.surelyHolds(Profile.requireFinite(field.name(), value));
    if (acceptable
        && fitsLong
        && grid.fitsLong(value)
        && putNarrow(grid.nearestLong(value), digits, record)) {
      return true;
    }
    BigInteger nearest = grid.nearest(Profile.requireFinite(field.name(), value));
    BigInteger clamped = nearest.max(encoding.min()).min(encoding.max());
    // The double 0.1 is above one tenth, and still within bounds that end at 0.1.
    boolean holds =
        clamped.equals(nearest)
            ? acceptable || encoding.inUnits(nearest).doubleValue() == value
            : valueOf(encoding.inUnits(clamped)).doubleValue() == value;
    return holds && put(clamped, digits, record);
  }

  private boolean put(BigInteger scaled, int[][] digits, int record) {
    if (scaled.compareTo(encoding.min()) < 0 || scaled.compareTo(encoding.max()) > 0) {
      return false;
    }
    if (fitsLong) {
      return putNarrow(scaled.longValue(), digits, record);
    }
    putWide(scaled.subtract(origin), digits, record);
    return true;
  }

  private boolean putNarrow(long scaled, int[][] digits, int record) {
    long stored = scaled - longOrigin;
    for (int digit = 0; digit < shifts.length; digit++) {
      digits[digit][record] = (int) ((stored >>> shifts[digit]) & masks[digit]);
    }
    return scaled >= min && scaled <= max;
  }

  private void putWide(BigInteger stored, int[][] digits, int record) {
    for (int digit = 0; digit < shifts.length; digit++) {
      digits[digit][record] = (int) (stored.shiftRight(shifts[digit]).longValue() & masks[digit]);
    }
  }
}
