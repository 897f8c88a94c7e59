package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Row;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.query.lower.Bound;
import io.authcsher.query.lower.Factor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Restates a comparison's bound in the terms of each record's own file: as the least stored integer
 * that is not below it, cut into digits.
 */
final class Thresholds {
  private static final BigDecimal HALF = new BigDecimal("0.5");

  private Thresholds() {}

  /** Returns what each slot's digit, or difference of two digits, is compared with. */
  static long[] of(Factor comparison, int digit, boolean lastDigit, Pass pass, Row row) {
    Bound bound = requireNonNull(comparison.bound());
    long[] thresholds = new long[row.width()];
    List<@Nullable Encoding> files = pass.encodingsOf(comparison.source());
    int[] fileOfSlot = row.filesOf(comparison.source());
    if (bound.kind() == Bound.Kind.COLUMN) {
      // Here it is the difference of the two digits that is compared.
      List<@Nullable Encoding> others = pass.encodingsOf(bound.source());
      long[] offsets = new long[files.size()];
      Arrays.setAll(offsets, file -> offsetOf(files.get(file), others.get(file)));
      Arrays.setAll(
          thresholds, slot -> offsets[fileOfSlot[slot]] + (lastDigit && bound.orEqual() ? 1 : 0));
      return thresholds;
    }

    if (bound.kind() == Bound.Kind.CONSTANT) {
      long[] ofFile =
          files.stream().mapToLong(file -> digitOf(bound.constant(), bound, digit, file)).toArray();
      Arrays.setAll(thresholds, slot -> ofFile[fileOfSlot[slot]]);
      return thresholds;
    }
    List<Map<BigDecimal, Long>> known =
        files.stream().<Map<BigDecimal, Long>>map(file -> new HashMap<>()).toList();
    for (int slot = 0; slot < thresholds.length; slot++) {
      Encoding encoding = files.get(fileOfSlot[slot]);
      thresholds[slot] =
          known
              .get(fileOfSlot[slot])
              .computeIfAbsent(
                  row.weights().at(bound.source(), slot),
                  number -> digitOf(number, bound, digit, encoding));
    }
    return thresholds;
  }

  /** Returns the difference of the two stored integers where the values are equal. */
  private static long offsetOf(@Nullable Encoding first, @Nullable Encoding second) {
    return first == null || second == null
        ? 0
        : second.origin().subtract(first.origin()).longValueExact();
  }

  /** Returns an integer from 0 to 2^width. Exactly the stored integers below it meet the bound. */
  static BigInteger stored(BigDecimal number, Bound bound, Encoding encoding) {
    BigInteger all = BigInteger.ONE.shiftLeft(encoding.width());
    BigDecimal limit = number;
    boolean orEqual = bound.orEqual();
    if (bound.rounding() != Bound.Rounding.NONE) {
      boolean single = bound.rounding() == Bound.Rounding.TO_FLOAT;
      double above = leastNotBelow(number.doubleValue(), orEqual, single);
      double below = single ? Math.nextDown((float) above) : Math.nextDown(above);
      if (Double.isInfinite(above) || Double.isInfinite(below)) {
        return above > 0 ? all : BigInteger.ZERO;
      }
      // A stored decimal reads back as the nearer of those two.
      limit = new BigDecimal(above).add(new BigDecimal(below)).multiply(HALF);
      orEqual = (single ? limit.floatValue() : limit.doubleValue()) < above;
    }
    BigInteger least =
        orEqual
            ? limit
                .setScale(encoding.scale(), RoundingMode.FLOOR)
                .unscaledValue()
                .add(BigInteger.ONE)
            : limit.setScale(encoding.scale(), RoundingMode.CEILING).unscaledValue();
    return least.subtract(encoding.origin()).max(BigInteger.ZERO).min(all);
  }

  /** Returns the least float or double that fails the comparison. */
  private static double leastNotBelow(double bound, boolean orEqual, boolean single) {
    if (!single) {
      return orEqual ? Math.nextUp(bound) : bound;
    }
    float nearest = (float) bound;
    return nearest < bound || (orEqual && nearest == bound) ? Math.nextUp(nearest) : nearest;
  }

  /** The top digit keeps the bit above it, which is set if every value is below the bound. */
  private static long digitOf(
      BigDecimal number, Bound bound, int digit, @Nullable Encoding encoding) {
    if (encoding == null || digit >= encoding.valueDigits()) {
      return 0;
    }
    long shifted = stored(number, bound, encoding).shiftRight(encoding.shift(digit)).longValue();
    return digit == 0 ? shifted : shifted & ((1L << encoding.bits(digit)) - 1);
  }
}
