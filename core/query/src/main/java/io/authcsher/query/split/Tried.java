package io.authcsher.query.split;

import io.authcsher.query.lower.Exactness;
import io.authcsher.query.lower.Failing;
import io.authcsher.query.lower.Nulls;
import io.authcsher.query.lower.Ranges;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * An expression whose clear parts do not fail at the consumer. Spark computes such a part only for
 * the records that reach it, and where protected values decide that, the consumer must compute it
 * for all.
 *
 * @param value is NULL for a record that fails, so that no other branch's value takes its place
 * @param fails is true where Spark would fail, and does not tell in which part
 */
record Tried(Expression value, Expression fails) {
  static final Literal TRUE = new Literal(Type.BOOLEAN, true);
  static final Literal FALSE = new Literal(Type.BOOLEAN, false);

  // These skip their second operand where the first is NULL.
  private static final Set<Builtin> BINARY =
      Set.of(
          Builtin.ADD,
          Builtin.SUBTRACT,
          Builtin.MULTIPLY,
          Builtin.EQUAL,
          Builtin.LESS,
          Builtin.LESS_OR_EQUAL,
          Builtin.GREATER,
          Builtin.GREATER_OR_EQUAL);
  // These too are NULL if an operand is.
  private static final Set<Builtin> STRICT =
      Set.of(Builtin.DIVIDE, Builtin.CAST, Builtin.NEGATE, Builtin.ABS, Builtin.NOT, Builtin.POWER);

  /**
   * Restates an expression.
   *
   * @param maySkip true if the consumer cannot tell for which records Spark computes all of it
   */
  static Tried of(Expression expression, boolean maySkip) {
    Tried tried = restated(expression, maySkip);
    Type type = expression.type();
    return !tried.canFail() || passesNullsOn(expression)
        ? tried
        : new Tried(
            Call.of(Builtin.CASE, type, tried.fails, new Literal(type, null), tried.value),
            tried.fails);
  }

  boolean canFail() {
    return !fails.equals(FALSE);
  }

  static Expression either(Expression first, Expression second) {
    if (first.equals(FALSE) || first.equals(second)) {
      return second;
    }
    return second.equals(FALSE) ? first : test(Builtin.OR, first, second);
  }

  /** Returns what is true where a record meets the condition and then fails. */
  static Expression where(Expression condition, Expression fails) {
    return fails.equals(FALSE) || condition.equals(TRUE)
        ? fails
        : test(Builtin.CASE, condition, fails, FALSE);
  }

  static Expression isNotTrue(Expression condition) {
    return test(Builtin.CASE, condition, FALSE, TRUE);
  }

  private static Tried restated(Expression expression, boolean maySkip) {
    if (!expression.isProtected() && !isWidening(expression)) {
      return maySkip && Failing.isPossibleFor(expression)
          ? new Tried(
              Call.of(Builtin.TRIED, expression.type(), expression),
              test(Builtin.FAILS, expression))
          : new Tried(expression, FALSE);
    }
    List<Expression> operands = new ArrayList<>();
    Expression fails = FALSE;
    for (Expression operand : expression.operands()) {
      List<Expression> gates =
          expression instanceof Call call ? gatesOf(call, operands) : List.of();
      // A guard can skip an operand because of a clear condition, but not because of a protected
      // one or a NULL.
      boolean unguarded =
          gates.stream().anyMatch(Expression::isProtected)
              || (!gates.isEmpty() && skipsOnNull(expression));
      Tried own = restated(operand, maySkip || unguarded);
      Expression reached = own.fails;
      for (int at = gates.size() - 1; at >= 0; at--) {
        reached = where(gates.get(at), reached);
      }
      fails = either(fails, reached);
      operands.add(own.value);
    }
    return new Tried(expression.withOperands(operands), fails).withoutDivisionByZero(maySkip);
  }

  /**
   * Turns a division by zero into NULL, as outside ANSI mode. That is the only difference between
   * the modes, unless a decimal can overflow.
   */
  private Tried withoutDivisionByZero(boolean maySkip) {
    if (!(value instanceof Call call)
        || !Failing.mayDivideByZero(call)
        || call.operand(1).isProtected()
        || call.type().precision() == Type.MAX_PRECISION
        || !(maySkip || mayBeNull(call.operand(0)))) {
      return this;
    }
    Expression divisor = call.operand(1);
    Expression isZero = test(Builtin.EQUAL, divisor, Literal.of(divisor.type(), BigDecimal.ZERO));
    return new Tried(
        new Call(call.function(), call.operands(), call.type(), false),
        either(fails, where(Nulls.isPresent(call.operand(0)), isZero)));
  }

  /** Returns the conditions under which a function computes the operand after the given ones. */
  private static List<Expression> gatesOf(Call call, List<Expression> earlier) {
    if (skipsOnNull(call)) {
      return earlier.stream().limit(1).filter(Tried::mayBeNull).map(Nulls::isPresent).toList();
    }
    List<Expression> gates = new ArrayList<>();
    for (int at = 0; at < earlier.size(); at++) {
      Expression operand = earlier.get(at);
      if (call.function() == Builtin.AND) {
        gates.add(test(Builtin.COALESCE, operand, TRUE));
      } else if (call.function() == Builtin.OR) {
        gates.add(isNotTrue(operand));
      } else if (call.function() == Builtin.COALESCE) {
        gates.add(test(Builtin.IS_NULL, operand));
      } else if (call.function() == Builtin.CASE && at % 2 == 0) {
        gates.add(at == earlier.size() - 1 ? operand : isNotTrue(operand));
      }
    }
    return gates;
  }

  private static boolean skipsOnNull(Expression expression) {
    return expression instanceof Call call
        && (BINARY.contains(call.function()) || call.function() == Builtin.IN);
  }

  private static boolean passesNullsOn(Expression expression) {
    return !expression.isProtected()
        || expression instanceof Expression.Protected
        || (expression instanceof Call call
            && (BINARY.contains(call.function()) || STRICT.contains(call.function()))
            && call.operands().stream().allMatch(Tried::passesNullsOn));
  }

  private static boolean mayBeNull(Expression value) {
    return value.contains(
        part ->
            (part instanceof Expression.Protected column && column.nullable())
                || (part instanceof Expression.Column clear && clear.nullable())
                || (part instanceof Expression.Opaque opaque && opaque.nullable())
                || (part instanceof Call call && call.function() == Builtin.CASE));
  }

  /** A widening cast stays outermost, so that lowering can drop it and keep the number exact. */
  private static boolean isWidening(Expression clear) {
    return clear instanceof Call cast
        && cast.function() == Builtin.CAST
        && Exactness.keepsValue(cast)
        && Ranges.cannotOverflow(cast);
  }

  private static Expression test(Builtin function, Expression... operands) {
    return Call.of(function, Type.BOOLEAN, operands);
  }
}
