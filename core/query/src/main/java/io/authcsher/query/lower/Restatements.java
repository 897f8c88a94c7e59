package io.authcsher.query.lower;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Restates the functions that choose by order in terms of CASE and of plain comparisons. */
final class Restatements {
  private Restatements() {}

  /** Returns an expression with the same value, and nothing for any other function. */
  static Optional<Expression> of(Call call) {
    Expression first = call.operand(0);
    return switch (call.function()) {
      case ABS -> first.type().isNumber() ? Optional.of(absolute(call)) : Optional.empty();
      case SIGN -> first.type().isNumber() ? Optional.of(sign(call)) : Optional.empty();
      case LEAST -> Optional.of(extreme(call, Builtin.LESS_OR_EQUAL));
      case GREATEST -> Optional.of(extreme(call, Builtin.GREATER_OR_EQUAL));
      case IN ->
          hasConstantList(call)
              ? Optional.empty()
              : call.operands().stream()
                  .skip(1)
                  .map(listed -> test(Builtin.EQUAL, first, listed))
                  .reduce((a, b) -> test(Builtin.OR, a, b));
      case EQUAL_NULL_SAFE -> Optional.of(nullSafe(first, call.operand(1)));
      case EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
          withoutDifference(call)
              .or(() -> inBranches(call, 0))
              .or(() -> inBranches(call, 1))
              .or(() -> withoutOffset(call));
      default -> Optional.empty();
    };
  }

  private static boolean hasConstantList(Call in) {
    return in.operands().stream().skip(1).allMatch(Literal.class::isInstance);
  }

  private static Expression absolute(Call call) {
    Expression value = call.operand(0);
    Call negated = new Call(Builtin.NEGATE, List.of(value), call.type(), call.ansi());
    return Call.of(
        Builtin.CASE, call.type(), test(Builtin.LESS, value, number(value, 0)), negated, value);
  }

  private static Expression sign(Call call) {
    // Spark casts the operand to a double, which keeps its sign.
    Expression value =
        call.operand(0) instanceof Call cast
                && cast.function() == Builtin.CAST
                && cast.type().equals(Type.DOUBLE)
                && cast.operand(0).type().isNumber()
            ? cast.operand(0)
            : call.operand(0);
    return Call.of(
        Builtin.CASE,
        call.type(),
        test(Builtin.LESS, value, number(value, 0)),
        number(call, -1),
        test(Builtin.GREATER, value, number(value, 0)),
        number(call, 1),
        Nulls.isPresent(value),
        number(call, 0));
  }

  /** Takes the first operand that no later one beats. NULLs are skipped, as in Spark. */
  private static Expression extreme(Call call, Builtin order) {
    List<Expression> operands = call.operands();
    List<Expression> branches = new ArrayList<>();
    for (int at = 0; at < operands.size(); at++) {
      Expression candidate = operands.get(at);
      operands.stream()
          .skip(at + 1L)
          .map(
              later ->
                  test(Builtin.OR, test(Builtin.IS_NULL, later), test(order, candidate, later)))
          .reduce((a, b) -> test(Builtin.AND, a, b))
          .ifPresent(branches::add);
      branches.add(candidate);
    }
    return new Call(Builtin.CASE, branches, call.type(), false);
  }

  private static Expression nullSafe(Expression a, Expression b) {
    return Call.of(
        Builtin.COALESCE,
        Type.BOOLEAN,
        test(Builtin.EQUAL, a, b),
        test(Builtin.AND, test(Builtin.IS_NULL, a), test(Builtin.IS_NULL, b)));
  }

  /** Turns {@code a - b < 0} into {@code a < b}, unless the difference may wrap around. */
  private static Optional<Expression> withoutDifference(Call comparison) {
    return comparison.operand(0) instanceof Call difference
            && difference.function() == Builtin.SUBTRACT
            && Exactness.isPolynomial(difference)
            && (difference.ansi() || Ranges.cannotOverflow(difference))
            && difference.operands().stream().noneMatch(Literal.class::isInstance)
            && comparison.operand(1) instanceof Literal zero
            && zero.hasNumber()
            && zero.number().signum() == 0
        ? Optional.of(comparison.withOperands(difference.operands()))
        : Optional.empty();
  }

  private static Optional<Expression> withoutOffset(Call comparison) {
    Expression first = comparison.operand(0);
    Expression second = comparison.operand(1);
    if (first.isProtected() == second.isProtected()) {
      return Optional.empty();
    }
    return first.isProtected()
        ? Offsets.moved(comparison.function(), first, second)
        : Offsets.moved(Comparisons.mirrored(comparison.function()), second, first);
  }

  /** Turns the comparison of a choice into a choice of comparisons. */
  private static Optional<Expression> inBranches(Call comparison, int side) {
    if (!(comparison.operand(side) instanceof Call chosen) || !chosen.isProtected()) {
      return Optional.empty();
    }
    UnaryOperator<Expression> compared =
        value ->
            comparison.withOperands(
                side == 0
                    ? List.of(value, comparison.operand(1))
                    : List.of(comparison.operand(0), value));
    List<Expression> parts = chosen.operands();
    List<Expression> branches = new ArrayList<>();
    switch (chosen.function()) {
      case CAST -> {
        return castInBranches(chosen).map(compared);
      }
      case ABS, LEAST, GREATEST -> {
        return of(chosen).map(compared);
      }
      case COALESCE ->
          parts.forEach(
              part -> branches.addAll(List.of(Nulls.isPresent(part), compared.apply(part))));
      case CASE ->
          IntStream.range(0, parts.size())
              .forEach(
                  at ->
                      branches.add(
                          at % 2 == 0 && at < parts.size() - 1
                              ? parts.get(at)
                              : compared.apply(parts.get(at))));
      default -> {
        return Optional.empty();
      }
    }
    return Optional.of(new Call(Builtin.CASE, branches, Type.BOOLEAN, false));
  }

  /** Spark casts a choice as a whole, to give it the type of what it is compared with. */
  private static Optional<Expression> castInBranches(Call cast) {
    if (!(cast.operand(0) instanceof Call chosen) || !Exactness.keepsValue(cast)) {
      return Optional.empty();
    }
    if (Set.of(Builtin.ABS, Builtin.LEAST, Builtin.GREATEST).contains(chosen.function())) {
      return of(chosen).map(choice -> cast.withOperands(List.of(choice)));
    }
    boolean isCase = chosen.function() == Builtin.CASE;
    if (!isCase && chosen.function() != Builtin.COALESCE) {
      return Optional.empty();
    }
    List<Expression> parts = new ArrayList<>(chosen.operands());
    for (int at = 0; at < parts.size(); at++) {
      if (!isCase || at % 2 == 1 || at == parts.size() - 1) {
        parts.set(at, cast.withOperands(List.of(parts.get(at))));
      }
    }
    return Optional.of(new Call(chosen.function(), parts, cast.type(), false));
  }

  private static Expression test(Builtin function, Expression... operands) {
    return Call.of(function, Type.BOOLEAN, operands);
  }

  private static Literal number(Expression like, int value) {
    return Literal.of(like.type(), BigDecimal.valueOf(value));
  }
}
