package io.authcsher.lake.internal.application.v1;

import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A number, and the most that the true one can differ from it. With an infinite error it may as
 * well be NULL.
 */
record FinishingEstimate(BigDecimal value, double error) {
  static final FinishingEstimate ZERO = new FinishingEstimate(BigDecimal.ZERO, 0);
  static final FinishingEstimate UNKNOWN =
      new FinishingEstimate(BigDecimal.ZERO, Double.POSITIVE_INFINITY);

  private static final MathContext DIGITS = new MathContext(120);

  FinishingEstimate {
    error = Double.isNaN(error) ? Double.POSITIVE_INFINITY : error;
  }

  static FinishingEstimate of(Object value) {
    if (value instanceof FinishingEstimate estimate) {
      return estimate;
    }
    if (value instanceof Double || value instanceof Float) {
      // These are the shortest digits, so that 4.2 equals 21 / 5 here as it does in doubles.
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number)
          ? new FinishingEstimate(BigDecimal.valueOf(number), 0)
          : UNKNOWN;
    }
    return new FinishingEstimate(Values.toDecimal(value), 0);
  }

  /** A truth is 1 or 0, with an error if it could be the other. */
  static FinishingEstimate truth(boolean holds, boolean certain) {
    return new FinishingEstimate(holds ? BigDecimal.ONE : BigDecimal.ZERO, certain ? 0 : 1);
  }

  boolean isUnknown() {
    return Double.isInfinite(error);
  }

  boolean mayBeZero() {
    return size() <= error;
  }

  FinishingEstimate plus(FinishingEstimate other) {
    return new FinishingEstimate(value.add(other.value), error + other.error);
  }

  FinishingEstimate negated() {
    return new FinishingEstimate(value.negate(), error);
  }

  FinishingEstimate times(FinishingEstimate other) {
    return new FinishingEstimate(
        value.multiply(other.value, DIGITS),
        size() * other.error + error * other.size() + error * other.error);
  }

  /** Returns null for a divisor of zero. */
  @Nullable FinishingEstimate over(FinishingEstimate divisor) {
    if (divisor.mayBeZero()) {
      return divisor.error == 0 ? null : UNKNOWN;
    }
    BigDecimal quotient = value.divide(divisor.value, DIGITS);
    return new FinishingEstimate(
        quotient,
        (error + Math.abs(quotient.doubleValue()) * divisor.error)
            / (divisor.size() - divisor.error));
  }

  /** Applies a function on doubles that only rises, or only falls, over the whole interval. */
  FinishingEstimate through(DoubleUnaryOperator function) {
    double centre = function.applyAsDouble(value.doubleValue());
    double spread =
        Math.max(
            Math.abs(function.applyAsDouble(value.doubleValue() - error) - centre),
            Math.abs(function.applyAsDouble(value.doubleValue() + error) - centre));
    return isUnknown() || !Double.isFinite(centre)
        ? UNKNOWN
        : new FinishingEstimate(BigDecimal.valueOf(centre), spread);
  }

  /** The result is exact if both ends of the interval round alike. */
  FinishingEstimate rounded(int scale, RoundingMode mode) {
    if (isUnknown()) {
      return this;
    }
    BigDecimal centre = value.setScale(scale, mode);
    BigDecimal low = value.subtract(new BigDecimal(error)).setScale(scale, mode);
    BigDecimal high = value.add(new BigDecimal(error)).setScale(scale, mode);
    return new FinishingEstimate(
        centre, centre.subtract(low).max(high.subtract(centre)).doubleValue());
  }

  /**
   * Keeps the digits whose unit is at least twice the error, so that the last is off by one at
   * most.
   */
  FinishingEstimate withoutFalseDigits() {
    if (error == 0 || isUnknown()) {
      return this;
    }
    int scale = -(int) Math.ceil(Math.log10(2 * error));
    return new FinishingEstimate(
        value.setScale(scale, RoundingMode.HALF_EVEN), error + Math.pow(10, -scale) / 2);
  }

  private double size() {
    return Math.abs(value.doubleValue());
  }
}
