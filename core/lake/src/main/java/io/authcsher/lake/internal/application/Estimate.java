package io.authcsher.lake.internal.application;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Format;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * A decrypted number.
 *
 * @param noise the most that encryption has moved it, which limits the digits that are shown
 * @param error the most that it differs from the true answer, which includes the noise
 */
record Estimate(BigDecimal value, double noise, double error) {
  private static final MathContext QUOTIENT_DIGITS = new MathContext(160);

  static Estimate exactly(BigDecimal value) {
    return new Estimate(value, 0, 0);
  }

  Estimate minus(Estimate other) {
    return new Estimate(value.subtract(other.value), noise + other.noise, error + other.error);
  }

  Estimate squared() {
    return new Estimate(value.pow(2), noise * (2 * size() + noise), error * (2 * size() + error));
  }

  /** Divides by a count of at least 1, which may itself be off by that much. */
  Estimate dividedBy(long count, double countError) {
    BigDecimal quotient = value.divide(BigDecimal.valueOf(count), QUOTIENT_DIGITS);
    double fromCount = countError == 0 ? 0 : Math.abs(quotient.doubleValue()) * countError;
    double fewest = Math.max(1, (double) count - countError);
    return new Estimate(quotient, (noise + fromCount) / fewest, (error + fromCount) / fewest);
  }

  Estimate atLeastZero() {
    return new Estimate(value.max(BigDecimal.ZERO), noise, error);
  }

  /** Drops the digits below the noise, which would be false and can reveal the secret key. */
  Estimate rounded() {
    if (noise == 0) {
      return this;
    }
    if (!Double.isFinite(Math.log10(2 * noise))) {
      throw Format.VALUE.damaged();
    }
    int places = -(int) Math.floor(Math.log10(2 * noise));
    double rounding = Math.pow(10, -places) / 2;
    return new Estimate(
        value.setScale(places, RoundingMode.HALF_EVEN), noise + rounding, error + rounding);
  }

  /** Returns the most that this double, the nearest to the value, differs from the true answer. */
  double errorOf(double nearest) {
    if (!Double.isFinite(nearest)) {
      throw new InvalidInputException(
          "The result is too large for a double. Scale the operands down, or read with"
              + " precision=exact.");
    }
    return error == 0 && new BigDecimal(nearest).compareTo(value) == 0
        ? 0
        : error + Math.ulp(nearest) / 2;
  }

  /** Returns true if the value is no larger than that error, and so may be nothing but error. */
  boolean isLostIn(double amount) {
    return amount > 0 && size() <= amount;
  }

  private double size() {
    return Math.abs(value.doubleValue());
  }
}
