package io.authcsher.lake.internal.table.encoding;

import static io.authcsher.lake.internal.common.codec.Codecs.BIG_INTEGER;
import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;

import io.authcsher.lake.internal.common.codec.Codec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.IntStream;

/**
 * The public fixed-point form of a protected column. A value v is stored as the unsigned integer
 * {@code v * 10^scale - origin}, cut into digits, most significant first. The bounds are at that
 * scale too. A nullable column has one more digit, which is 1 where a value is present, and one
 * with {@link Bins} an indicator for each.
 */
public record Encoding(
    int scale, BigInteger min, BigInteger max, boolean nullable, int indicators) {
  public static final int DIGIT_BITS = 32;

  /** This index names the presence digit, whatever the width. */
  public static final int PRESENCE = -1;

  public static final Codec<Encoding> CODEC =
      Codec.object(
          (encoding, out) ->
              out.put("scale", INT, encoding.scale)
                  .put("min", BIG_INTEGER, encoding.min)
                  .put("max", BIG_INTEGER, encoding.max)
                  .put("nullable", BOOLEAN, encoding.nullable)
                  .put("indicators", INT, encoding.indicators),
          in ->
              new Encoding(
                  in.get("scale", INT),
                  in.get("min", BIG_INTEGER),
                  in.get("max", BIG_INTEGER),
                  in.get("nullable", BOOLEAN),
                  in.get("indicators", INT)));

  // The square of such a number, summed over any table, still fits the exact engine's primes.
  static final int MAX_BITS = 320;
  static final int MAX_SCALE = 400;

  public Encoding {
    if (indicators < 0 || indicators > Bins.MAX_VALUES + 1) {
      throw new IllegalArgumentException("too many bins");
    }
    if (min.compareTo(max) > 0
        || Math.max(min.bitLength(), max.bitLength()) > MAX_BITS
        || Math.abs((long) scale) > MAX_SCALE) {
      throw new IllegalArgumentException("no such encoding");
    }
  }

  public Encoding(int scale, BigInteger min, BigInteger max, boolean nullable) {
    this(scale, min, max, nullable, 0);
  }

  /** Returns the index of the digit that is 1 where a value is in that bin. */
  public static int indicator(int bin) {
    return PRESENCE - 1 - bin;
  }

  /** Returns where a digit is among {@link #digits}. */
  public int position(int digit) {
    return digit >= 0 ? digit : valueDigits() + PRESENCE - digit - (nullable ? 0 : 1);
  }

  /** A NULL is stored as the number zero, so a nullable column's range always includes it. */
  public BigInteger origin() {
    return nullable ? min.min(BigInteger.ZERO) : min;
  }

  public int width() {
    BigInteger top = nullable ? max.max(BigInteger.ZERO) : max;
    return Math.max(1, top.subtract(origin()).bitLength());
  }

  /** Returns true if both store any value as the same digits. */
  public boolean hasDigitsOf(Encoding other) {
    return scale == other.scale && width() == other.width() && origin().equals(other.origin());
  }

  /** Returns true if every difference of their values is within the range of the wider one. */
  public boolean isNear(Encoding other) {
    return scale == other.scale
        && max.subtract(other.min).max(other.max.subtract(min)).bitLength()
            <= Math.max(width(), other.width());
  }

  public int valueDigits() {
    return (width() + DIGIT_BITS - 1) / DIGIT_BITS;
  }

  /** Returns the indexes of the stored digits, in their stored order. */
  public int[] digits() {
    return IntStream.concat(
            IntStream.range(0, valueDigits()),
            IntStream.range(nullable ? -1 : 0, indicators).map(Encoding::indicator))
        .toArray();
  }

  public int bits(int digit) {
    return digit < 0 ? 1 : Math.min(DIGIT_BITS, width() - digit * DIGIT_BITS);
  }

  /** Returns the number of bits below a value digit. */
  public int shift(int digit) {
    return width() - digit * DIGIT_BITS - bits(digit);
  }

  /** Returns what the top digit's whole range is worth, in the column's units. */
  public double span() {
    return inUnits(BigInteger.ONE.shiftLeft(width())).doubleValue();
  }

  /**
   * Returns the value of a top digit of zero, with the lower digits at the middle of their range.
   */
  public double base() {
    return inUnits(origin()).doubleValue() + truncation();
  }

  /** Returns the most that the lower digits can move a value from that estimate. */
  public double truncation() {
    return inUnits(BigInteger.ONE.shiftLeft(shift(0)).subtract(BigInteger.ONE)).doubleValue() / 2;
  }

  public double magnitude() {
    return inUnits(min.abs().max(max.abs())).doubleValue();
  }

  public BigDecimal inUnits(BigInteger scaled) {
    return new BigDecimal(scaled, scale);
  }

  public NumberRange range() {
    return new NumberRange(inUnits(min), inUnits(max));
  }
}
