package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.InvalidInputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** The values of one clear input for the records of a batch. A NULL is added as zero. */
public final class ClearColumn {
  private static final int MAX_PACKED_BITS = 62;
  private static final int WIDE_BITS = 640;

  private final ClearInput input;
  private final int width;
  private final List<BigInteger> wide = new ArrayList<>();
  private final Map<IntegerScheme, long[]> powersOfTwo = new HashMap<>();
  private long[] packed = new long[4];
  private int size;

  ClearColumn(ClearInput input) {
    this.input = input;
    this.width = bitsOf(input);
  }

  /** Returns the memory that one value takes. */
  static int bitsOf(ClearInput input) {
    int signed = Math.getExponent(Math.max(1, input.magnitude())) + 2;
    return input.floating() ? Double.SIZE : signed <= MAX_PACKED_BITS ? signed : WIDE_BITS;
  }

  /** Takes an integer, or the unscaled number of a decimal. */
  public void add(long unscaled) {
    requireFits((double) unscaled);
    if (width == WIDE_BITS) {
      wide.add(BigInteger.valueOf(unscaled));
    } else {
      pack(unscaled);
    }
  }

  public void add(BigInteger unscaled) {
    requireFits(unscaled.doubleValue());
    if (width == WIDE_BITS) {
      wide.add(unscaled);
    } else {
      pack(unscaled.longValueExact());
    }
  }

  public void add(double value) {
    requireFits(Math.min(Math.scalb(Math.abs(value), input.binaryPlaces()), Double.MAX_VALUE));
    if (value != 0 && shiftOf(value) < 0) {
      throw changed();
    }
    pack(Double.doubleToRawLongBits(value));
  }

  public void addZero() {
    if (input.floating()) {
      add(0.0);
    } else {
      add(0L);
    }
  }

  /** Returns the value as an integer in the input's unit, from 0 to the prime less one. */
  public long residue(int entry, IntegerScheme prime) {
    if (width == WIDE_BITS) {
      return prime.reduce(wide.get(entry));
    }
    long bits = unpack(entry);
    if (!input.floating()) {
      return prime.times(bits, 1);
    }
    double value = Double.longBitsToDouble(bits);
    if (value == 0) {
      return 0;
    }
    long mantissa = (long) Math.scalb(value, ClearInput.FRACTION_BITS - Math.getExponent(value));
    return prime.times(
        mantissa % prime.modulus(),
        powersOfTwo.computeIfAbsent(prime, ClearColumn::powersOfTwo)[shiftOf(value)]);
  }

  /**
   * Returns the value itself. A float gives the shortest digits that read back as the same double.
   */
  BigDecimal number(int entry) {
    if (input.floating()) {
      return BigDecimal.valueOf(Double.longBitsToDouble(unpack(entry)));
    }
    return width == WIDE_BITS
        ? new BigDecimal(wide.get(entry), input.decimals())
        : BigDecimal.valueOf(unpack(entry), input.decimals());
  }

  public static InvalidInputException changed() {
    return new InvalidInputException(
        "A lookup table or a clock changed while the query ran. Run it again. If that fails too, a"
            + " producer stated a false range for a clear column, and must run 'authcsher"
            + " rewrite'.");
  }

  private int shiftOf(double value) {
    return Math.getExponent(value) - ClearInput.FRACTION_BITS + input.binaryPlaces();
  }

  // The primes were chosen for this magnitude, so a larger value could make a sum wrap around.
  private void requireFits(double integer) {
    if (!(Math.abs(integer) <= input.magnitude())) {
      throw changed();
    }
  }

  private long unpack(int entry) {
    long at = (long) entry * width;
    int word = (int) (at >>> 6);
    long bits = packed[word] >>> at | packed[word + 1] << 1 << ~at;
    return bits << -width >> -width;
  }

  private void pack(long number) {
    long at = (long) size++ * width;
    int word = (int) (at >>> 6);
    if (word + 1 >= packed.length) {
      packed = Arrays.copyOf(packed, packed.length + packed.length / 2);
    }
    long bits = number << -width >>> -width;
    packed[word] |= bits << at;
    packed[word + 1] |= bits >>> 1 >>> ~at;
  }

  private static long[] powersOfTwo(IntegerScheme prime) {
    return LongStream.iterate(1, power -> prime.plus(power, power))
        .limit(Double.MAX_EXPONENT)
        .toArray();
  }
}
