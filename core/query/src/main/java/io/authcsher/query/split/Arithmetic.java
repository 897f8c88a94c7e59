package io.authcsher.query.split;

import io.authcsher.query.lower.Exactness;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Type;
import java.util.List;

/**
 * Tells a formula over aggregates, such as a ratio, from an expression that can withhold or coarsen
 * them. The application gets the aggregates either way, but only the author of a plain formula
 * expects that.
 */
final class Arithmetic {
  private Arithmetic() {}

  /** Clear parts count too, since a factor that is NULL for small groups withholds the rest. */
  static boolean isPlain(Expression value) {
    if (!(value instanceof Call call)) {
      return value instanceof Column || (value instanceof Literal known && known.hasNumber());
    }
    Expression first = call.operand(0);
    return switch (call.function().withoutTry()) {
      case ADD, SUBTRACT, DIVIDE, NEGATE, SQRT, CBRT, EXP, LN, LOG2, LOG10, LOG, POWER, DATE_DIFF ->
          call.operands().stream().allMatch(Arithmetic::isPlain);
      case MULTIPLY -> call.operands().stream().allMatch(part -> isPlain(part) && !isZero(part));
      case CAST -> isPlain(first) && keepsDigits(call);
      case ROUND, BROUND ->
          isPlain(first)
              && first.type().isExact()
              && call.operand(1) instanceof Literal places
              && places.hasNumber()
              && places.number().intValue() >= first.type().scale();
      case COALESCE ->
          isPlain(first) && call.operands().stream().skip(1).allMatch(Arithmetic::isConstant);
      case CASE -> isNullIfZero(call.operands());
      default -> false;
    };
  }

  private static boolean keepsDigits(Call cast) {
    return cast.type().equals(Type.DOUBLE)
        || cast.type().equals(Type.STRING)
        || Exactness.keepsValue(cast);
  }

  /** Recognises NULLIF(x, 0), which is the usual guard of a divisor. */
  private static boolean isNullIfZero(List<Expression> branches) {
    return branches.size() == 3
        && branches.get(0) instanceof Call test
        && test.function() == Builtin.EQUAL
        && uncast(test.operand(0)).equals(uncast(branches.get(2)))
        && isZero(test.operand(1))
        && isConstant(branches.get(1))
        && isPlain(test.operand(0))
        && isPlain(branches.get(2));
  }

  private static boolean isZero(Expression value) {
    return uncast(value) instanceof Literal known
        && known.hasNumber()
        && known.number().signum() == 0;
  }

  private static boolean isConstant(Expression value) {
    return uncast(value) instanceof Literal;
  }

  private static Expression uncast(Expression value) {
    return value instanceof Call call && call.function() == Builtin.CAST
        ? uncast(call.operand(0))
        : value;
  }
}
