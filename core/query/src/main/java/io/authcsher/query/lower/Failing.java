package io.authcsher.query.lower;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Opaque;
import io.authcsher.query.plan.Type;
import java.util.Set;

/** Tells which clear expressions can fail for a record, as a division does in ANSI mode. */
public final class Failing {
  /** The application raises this for a failure that the consumer has put off. */
  public static final String MESSAGE =
      "A cast, a division or another function of clear values fails for a record that the query"
          + " keeps, as it would in plain Spark. Use try_cast or try_divide, or rule such records"
          + " out with WHERE or CASE.";

  private static final Set<Builtin> DIVISIONS =
      Set.of(Builtin.DIVIDE, Builtin.DIV, Builtin.REMAINDER, Builtin.PMOD);

  private Failing() {}

  /** Returns true if it can fail, and if the consumer could catch that. */
  public static boolean isPossibleFor(Expression clear) {
    return clear.contains(Expression.Column.class::isInstance)
        && canFail(clear)
        && !clear.contains(part -> part instanceof Opaque opaque && !opaque.handle().canBeTried());
  }

  /** Returns true if the function itself fails for a divisor of zero, and may be given one. */
  public static boolean mayDivideByZero(Call call) {
    return call.ansi()
        && DIVISIONS.contains(call.function())
        && !(call.operand(1) instanceof Literal divisor
            && !(divisor.hasNumber() && divisor.number().signum() == 0));
  }

  /** Returns true if its outermost function fails for more than the odd overflow. */
  static boolean isLikelyFor(Expression clear) {
    return clear instanceof Call call
        ? mayDivideByZero(call) && call.operand(1) instanceof Literal
        : clear instanceof Opaque opaque && opaque.handle().mayFail();
  }

  private static boolean canFail(Expression clear) {
    if (clear instanceof Call call) {
      if (call.function() == Builtin.TRIED || call.function() == Builtin.FAILS) {
        return false;
      }
      if (mayDivideByZero(call) || (call.ansi() && mayOverflow(call))) {
        return true;
      }
    }
    return (clear instanceof Opaque opaque && opaque.handle().mayFail())
        || clear.operands().stream().anyMatch(Failing::canFail);
  }

  private static boolean mayOverflow(Call call) {
    Type from = call.operand(0).type();
    if (call.function() == Builtin.CAST && !from.isNumber()) {
      return !call.type().equals(Type.STRING)
          && !from.equals(Type.BOOLEAN)
          && !from.equals(call.type());
    }
    return call.type().isExact()
        && !DIVISIONS.contains(call.function())
        && !Ranges.cannotOverflow(call);
  }
}
