package io.authcsher.query.lower;

import static java.util.Objects.requireNonNull;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Type;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Arranges AND, OR and NOT so that their polynomials have few terms. */
final class Connectives {
  private Connectives() {}

  static boolean joins(Expression expression) {
    return expression instanceof Call call
        && (call.function() == Builtin.AND || call.function() == Builtin.OR);
  }

  /** Returns the same chain with all of its clear conditions first, where they make one input. */
  static Call withClearFirst(Call chain) {
    Map<Boolean, List<Expression>> parts =
        links(chain, chain.function()).collect(Collectors.partitioningBy(Expression::isProtected));
    BinaryOperator<Expression> joined = (a, b) -> chain.withOperands(List.of(a, b));
    return (Call)
        Stream.concat(
                requireNonNull(parts.get(false)).stream().reduce(joined).stream(),
                requireNonNull(parts.get(true)).stream())
            .reduce(joined)
            .orElseThrow();
  }

  /** Moves an outermost NOT below the AND or OR that it negates. */
  static Expression withoutOuterNot(Expression condition) {
    if (!(condition instanceof Call not
        && not.function() == Builtin.NOT
        && not.operand(0) instanceof Call inner)) {
      return condition;
    }
    if (inner.function() == Builtin.NOT) {
      return withoutOuterNot(inner.operand(0));
    }
    return joins(inner)
        ? Call.of(
            inner.function() == Builtin.AND ? Builtin.OR : Builtin.AND,
            Type.BOOLEAN,
            not.withOperands(List.of(inner.operand(0))),
            not.withOperands(List.of(inner.operand(1))))
        : condition;
  }

  private static Stream<Expression> links(Expression expression, Builtin connective) {
    return expression instanceof Call call && call.function() == connective
        ? call.operands().stream().flatMap(operand -> links(operand, connective))
        : Stream.of(expression);
  }
}
