package io.authcsher.lake.internal.authority;

import io.authcsher.lake.InvalidInputException;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Amounts of a privacy budget. They are exact decimals, so no rounding gains or loses any. */
public final class Epsilons {
  private static final int DECIMALS = 9;
  private static final BigDecimal LEAST = BigDecimal.ONE.movePointLeft(DECIMALS);
  private static final BigDecimal MOST = BigDecimal.valueOf(1_000_000_000);

  private Epsilons() {}

  /** Returns the amount in the one form that equal amounts have. */
  public static BigDecimal require(BigDecimal epsilon) {
    if (epsilon.compareTo(LEAST) < 0
        || epsilon.compareTo(MOST) > 0
        || epsilon.stripTrailingZeros().scale() > DECIMALS) {
      throw new InvalidInputException(
          "An epsilon must be above 0 and at most 1,000,000,000, with at most 9 decimals. A usual"
              + " budget is about 1.");
    }
    return plain(epsilon);
  }

  public static BigDecimal tenthOf(BigDecimal epsilon) {
    return require(epsilon).movePointLeft(1).setScale(DECIMALS, RoundingMode.DOWN).max(LEAST);
  }

  /** A budget that was lowered below what had been spent has nothing left. */
  public static BigDecimal left(BigDecimal budget, BigDecimal spent) {
    return plain(budget.subtract(spent).max(BigDecimal.ZERO));
  }

  private static BigDecimal plain(BigDecimal amount) {
    BigDecimal stripped = amount.stripTrailingZeros();
    return stripped.setScale(Math.max(0, stripped.scale()), RoundingMode.UNNECESSARY);
  }
}
