package io.authcsher.spark.generated;

import java.math.BigInteger;

/** Says how a column's values lie in its domain. */
enum Spread {
  /** The values are anywhere. */
  EVEN,
  /** The values are small and of either sign, and each write has larger ones than the last. */
  MODEST,
  /** The values are modest, but for a few. */
  OUTLIERS,
  /** Many values are at either end of the domain. */
  BOTH_ENDS,
  /** No value is negative and some are at the top, so a sum that overflows does so in any order. */
  TOP_END;

  BigInteger draw(Dice dice, Domain domain, int write) {
    long reach = 100L << (5 * write);
    return switch (this) {
      case EVEN -> dice.between(domain.least(), domain.most());
      case MODEST -> EVEN.draw(dice, domain.from(-reach, reach), write);
      case OUTLIERS -> (dice.oneIn(25) ? EVEN : MODEST).draw(dice, domain, write);
      case BOTH_ENDS ->
          dice.oneIn(2)
              ? dice.any(domain.least(), domain.most())
              : dice.any(EVEN, MODEST).draw(dice, domain, write);
      case TOP_END ->
          dice.oneIn(12) ? domain.most() : EVEN.draw(dice, domain.from(0, reach), write);
    };
  }
}
