package io.authcsher.query.plan;

import java.math.BigDecimal;
import java.util.List;

/** Says how the application gets one column's value from a fragment's keys and exact sums. */
public sealed interface Reading {
  /**
   * An exact number: a constant times one of the fragment's measures.
   *
   * @param measure its position, or {@link #NO_MEASURE} for the constant alone
   */
  record Sum(int measure, BigDecimal factor) {
    public static final int NO_MEASURE = -1;
    public static final Sum ZERO = new Sum(NO_MEASURE, BigDecimal.ZERO);
    public static final Sum ONE = new Sum(NO_MEASURE, BigDecimal.ONE);
  }

  /** A clear value that travels with the row. */
  record Key(int position) implements Reading {}

  record Constant(Expression.Literal literal) implements Reading {}

  /** The literal that a number counts to, from 0. */
  record Choice(Sum position, List<Expression.Literal> choices) implements Reading {}

  record Count(Sum count) implements Reading {}

  /** A number in the column's type, or NULL if the count is zero. */
  record Value(Sum sum, Sum count, Overflow overflow) implements Reading {}

  /** A quotient in the column's type, or NULL if the count is zero. */
  record Mean(Sum sum, Sum count, Overflow overflow) implements Reading {}

  /** The sum of the products of two values' distances from their means, as a double. */
  record Comoment(Sum products, Sum first, Sum second, Sum count) implements Reading {}

  /**
   * The intercept of the least-squares line of y over x, as a double, or NULL if x is constant. It
   * is a reading because the same formula in doubles can cancel all of its digits.
   */
  record Intercept(Sum products, Sum squaresOfX, Sum x, Sum y, Sum count) implements Reading {}

  /**
   * Says how far noise can have moved another reading while each sum is within its own margin, as a
   * double. It is NULL if there is no such limit.
   */
  record Margin(Reading of) implements Reading {}
}
