package io.authcsher.query.split;

import io.authcsher.query.lower.Categories;
import io.authcsher.query.lower.Guard;
import io.authcsher.query.lower.Lowering;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Gives the extremes and the number of distinct values of a protected expression that has few
 * possible values. The application finds them from the number of records with each.
 */
record Histogram(Total total, Map<Literal, Polynomial> cases) {
  /** Each value costs a comparison, unless it is a category. */
  static final int MAX_COMPARISONS = 128;

  private static final Literal ZERO = new Literal(Type.LONG, BigDecimal.ZERO);
  private static final Literal ONE = new Literal(Type.LONG, BigDecimal.ONE);

  /** Returns nothing if the argument is clear, or has too many values. */
  static Optional<Histogram> of(Total total, Lowering lowering, Categories categories) {
    Expression argument = total.arguments().get(0);
    Guard guard = Guard.NONE;
    for (Expression condition : total.conditions()) {
      guard = guard.where(condition);
    }
    return argument.isProtected()
            && (argument.type().equals(Type.BOOLEAN) || categories.obstacle(argument).isEmpty())
        ? Optional.of(new Histogram(total, Variant.casesOf(argument, guard, lowering, categories)))
        : Optional.empty();
  }

  /** Takes a way to get the opened count of the records for which a polynomial is 1. */
  Expression formula(Function<Polynomial, Expression> countOf) {
    boolean counts = total.kind() == Total.Kind.COUNT_DISTINCT;
    Literal otherwise = counts ? ZERO : new Literal(total.type(), null);
    List<Expression> parts = new ArrayList<>(List.of(otherwise, otherwise));
    cases.forEach(
        (value, records) -> {
          if (value.value() != null) {
            Expression occurs =
                Call.of(Builtin.GREATER, Type.BOOLEAN, countOf.apply(records), ZERO);
            parts.add(Call.of(Builtin.CASE, total.type(), occurs, counts ? ONE : value, otherwise));
          }
        });
    return counts
        ? sumOf(parts)
        : new Call(
            total.kind() == Total.Kind.MIN ? Builtin.LEAST : Builtin.GREATEST,
            parts,
            total.type(),
            false);
  }

  String disclosed() {
    return "the number of records with each value of %s%s"
        .formatted(
            Sql.argument(total.arguments().get(0)),
            total.conditions().isEmpty() ? "" : " where " + Sql.allOf(total.conditions()));
  }

  Excess excess(Expression call) {
    return new Excess(
        Release.GROUPS,
        Sql.of(call),
        "the application would learn " + disclosed(),
        "Group by that value and select count(*).");
  }

  private static Expression sumOf(List<Expression> parts) {
    int half = parts.size() / 2;
    return half == 0
        ? parts.get(0)
        : Call.of(
            Builtin.ADD,
            Type.LONG,
            sumOf(parts.subList(0, half)),
            sumOf(parts.subList(half, parts.size())));
  }
}
