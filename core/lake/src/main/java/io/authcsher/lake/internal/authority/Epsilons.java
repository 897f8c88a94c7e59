package io.authcsher.lake.internal.authority;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic on a privacy budget. */
public final class Epsilons {
  private Epsilons() {}

  /** Returns what is left, which is nothing if the budget was lowered below what was spent. */
  public static BigDecimal left(BigDecimal budget, BigDecimal spent) {
    BigDecimal left = budget.subtract(spent).max(BigDecimal.ZERO).stripTrailingZeros();
    return left.setScale(Math.max(0, left.scale()), RoundingMode.UNNECESSARY);
  }
}
