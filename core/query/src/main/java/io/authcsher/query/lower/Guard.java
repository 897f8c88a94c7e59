package io.authcsher.query.lower;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Type;
import java.util.function.UnaryOperator;

/**
 * The clear conditions under which a query evaluates a part of itself. The consumer computes clear
 * parts for every record, so it must skip those that a CASE, AND, OR or FILTER spares a division by
 * zero.
 */
public final class Guard {
  public static final Guard NONE = new Guard(UnaryOperator.identity());

  private final UnaryOperator<Expression> wrap;

  private Guard(UnaryOperator<Expression> wrap) {
    this.wrap = wrap;
  }

  /** Narrows the guard to where a condition is true. Only its clear parts can narrow it. */
  public Guard where(Expression condition) {
    if (condition.isProtected()
        && condition instanceof Call both
        && both.function() == Builtin.AND) {
      return where(both.operand(0)).where(both.operand(1));
    }
    return condition.isProtected()
        ? this
        : new Guard(part -> wrap.apply(Call.of(Builtin.CASE, part.type(), condition, part)));
  }

  /** Narrows the guard to where a condition is false or NULL. */
  public Guard unless(Expression condition) {
    if (condition.isProtected()
        && condition instanceof Call either
        && either.function() == Builtin.OR) {
      return unless(either.operand(0)).unless(either.operand(1));
    }
    return condition.isProtected()
        ? this
        : new Guard(
            part ->
                wrap.apply(
                    Call.of(
                        Builtin.CASE,
                        part.type(),
                        condition,
                        new Literal(part.type(), null),
                        part)));
  }

  /** Narrows the guard to where a condition is true or NULL. */
  private Guard unlessFalse(Expression condition) {
    return condition.isProtected()
            && condition instanceof Call both
            && both.function() == Builtin.AND
        ? unlessFalse(both.operand(0)).unlessFalse(both.operand(1))
        : unless(Call.of(Builtin.NOT, Type.BOOLEAN, condition));
  }

  /** Returns the guard under which a function evaluates one of its operands. */
  public Guard ofOperand(Call call, int position) {
    Guard guard = this;
    for (int earlier = 0; earlier < position; earlier++) {
      Expression operand = call.operand(earlier);
      if (call.function() == Builtin.COALESCE) {
        guard = guard.unless(Nulls.isPresent(operand));
      } else if (call.function() == Builtin.AND) {
        guard = guard.unlessFalse(operand);
      } else if (call.function() == Builtin.OR) {
        guard = guard.unless(operand);
      } else if (call.function() == Builtin.CASE && earlier % 2 == 0) {
        guard = earlier == position - 1 ? guard.where(operand) : guard.unless(operand);
      }
    }
    return guard;
  }

  /** Returns a clear expression that is the given one under this guard, and cannot fail outside. */
  public Expression protect(Expression clear) {
    return cannotFail(clear) ? clear : wrap.apply(clear);
  }

  private static boolean cannotFail(Expression clear) {
    return clear instanceof Call call
        ? call.function() == Builtin.TRIED
            || call.function() == Builtin.FAILS
            || (call.function() == Builtin.IS_NOT_NULL && cannotFail(call.operand(0)))
        : clear instanceof Expression.Column || clear instanceof Literal;
  }
}
