package io.authcsher.query.split;

import static java.util.Objects.requireNonNull;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Relation.Aggregated;
import io.authcsher.query.plan.Relation.Definition;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The keys and aggregates of a query, which are all that its later steps and outputs can use. */
final class GroupColumns {
  private final Map<Integer, Expression> clearKeys = new LinkedHashMap<>();
  private final List<Definition> protectedKeys = new ArrayList<>();
  private final Map<Integer, Aggregated> aggregates = new HashMap<>();

  GroupColumns(Relation.Aggregate aggregate, DeferredFailures failures) {
    for (Definition key : aggregate.keys()) {
      Expression tried = failures.key(key.expression());
      if (tried.isProtected()) {
        protectedKeys.add(new Definition(key.column(), tried));
      } else {
        clearKeys.put(key.column().id(), withoutNegativeZero(tried));
      }
    }
    aggregate.aggregates().forEach(next -> aggregates.put(next.column().id(), next));
  }

  Collection<Expression> clearKeys() {
    return clearKeys.values();
  }

  List<Definition> protectedKeys() {
    return protectedKeys;
  }

  boolean isGlobal() {
    return clearKeys.isEmpty() && protectedKeys.isEmpty();
  }

  @Nullable Aggregated aggregateNamedBy(Expression value) {
    return value instanceof Column column ? aggregates.get(column.id()) : null;
  }

  boolean usesOnlyKeys(Expression value) {
    return usesOnlyKeysAnd(aggregate -> false, value);
  }

  boolean usesOnlyKeysAnd(Predicate<Aggregated> allowed, Expression value) {
    return usesOnly(value, id -> !aggregates.containsKey(id) || allowed.test(aggregates.get(id)));
  }

  boolean usesOnlyClearKeys(Expression value) {
    return usesOnly(value, clearKeys::containsKey);
  }

  boolean usesOnlyClearKeysAnd(Predicate<Aggregated> allowed, Expression value) {
    return usesOnly(
        value,
        id ->
            clearKeys.containsKey(id)
                || (aggregates.containsKey(id) && allowed.test(aggregates.get(id))));
  }

  /** Restates over the records an expression that has no protected key. */
  Expression overRecords(Expression value) {
    return overRecords(value, Map.of());
  }

  /** Restates an expression over the records, given the value of each protected key in it. */
  Expression overRecords(Expression value, Map<Integer, Literal> protectedValues) {
    return value.replace(
        part -> {
          if (!(part instanceof Column column)) {
            return null;
          }
          Aggregated aggregate = aggregates.get(column.id());
          return aggregate != null
              ? callOf(aggregate)
              : requireNonNull(
                  clearKeys.getOrDefault(column.id(), protectedValues.get(column.id())));
        });
  }

  /** A column without NULLs has the count of any constant, which the consumer can tell. */
  static Expression callOf(Aggregated aggregate) {
    if (!(aggregate.formula() instanceof Total total)
        || total.kind() != Total.Kind.COUNT
        || total.conditions().stream().anyMatch(Expression::isProtected)
        || total.arguments().stream()
            .anyMatch(counted -> counted.isProtected() && !(counted instanceof Protected))) {
      return aggregate.call();
    }
    return aggregate
        .call()
        .replace(
            part ->
                !(part instanceof Protected column) || column.nullable()
                    ? null
                    : column.categories().isEmpty()
                        ? Literal.of(column.type(), BigDecimal.ZERO)
                        : column.categories().get(0));
  }

  private static boolean usesOnly(Expression value, Predicate<Integer> allowed) {
    return !value.contains(part -> part instanceof Column column && !allowed.test(column.id()));
  }

  /** Spark puts 0.0 and -0.0 in one group, and adding zero makes them the same value. */
  private static Expression withoutNegativeZero(Expression key) {
    return key.type().isFloating()
        ? Call.of(Builtin.ADD, key.type(), key, new Literal(key.type(), 0.0))
        : key;
  }
}
