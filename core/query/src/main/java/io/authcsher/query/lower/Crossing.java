package io.authcsher.query.lower;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Handle;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Type;
import java.util.List;

/**
 * A function of one clear operand: the value of a protected column from which a test holds. It is
 * found with {@link Ranks#firstWhere} for each record, in Spark's own arithmetic.
 *
 * @param type the column's type
 * @param test an expression of the columns {@link #TRIED} and {@link #OPERAND}
 */
public record Crossing(Type type, Range range, Expression test) implements Handle {
  /** The column with this id stands for a value of the protected column. */
  public static final int TRIED = 0;

  /** The column with this id stands for the clear operand. */
  public static final int OPERAND = 1;

  @Override
  public String describe(List<String> operands) {
    return "the threshold for " + operands.get(0);
  }
}
