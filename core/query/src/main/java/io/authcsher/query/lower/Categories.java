package io.authcsher.query.lower;

import io.authcsher.query.lower.Lowered.Obstacle;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Computes any function of one protected column that has categories or buckets, or is a boolean, by
 * trying the function on each of them.
 */
public final class Categories {
  private final Folder folder;

  public Categories(Folder folder) {
    this.folder = folder;
  }

  /** Returns why {@link #cases} cannot take an expression, or nothing if it can. */
  public Optional<Obstacle> obstacle(Expression expression) {
    List<Protected> columns = columnsOf(expression);
    if (columns.size() > 1) {
      return Optional.of(
          new Obstacle(
              expression,
              "it is not a sum of products of protected columns",
              "Test one protected column at a time, or compare the aggregates instead."));
    }
    Protected column = columns.get(0);
    if (column.type().equals(Type.BOOLEAN) || !column.categories().isEmpty()) {
      return Optional.empty();
    }
    if (column.edges().isEmpty()) {
      return Optional.of(
          new Obstacle(
              expression,
              "it is not a sum of products, and '%s' has no categories or buckets"
                  .formatted(column.name()),
              "Declare its edges or values when you write the table, with the option 'buckets.%s' or 'categories.%s'."
                  .formatted(column.name(), column.name())));
    }
    Buckets buckets = new Buckets(column, folder);
    for (int bucket = 0; bucket < buckets.count(); bucket++) {
      Optional<Range> range = buckets.range(bucket);
      if (range.isPresent() && !buckets.isConstant(expression, range.get())) {
        return Optional.of(
            new Obstacle(
                expression,
                "it could differ within the bucket of '%s' from %s to %s"
                    .formatted(
                        column.name(),
                        Sql.of(buckets.valueOf(range.get().least())),
                        Sql.of(buckets.valueOf(range.get().most()))),
                "Compare with < or >= against one of its edges, %s, or write the table with more edges."
                    .formatted(
                        column.edges().stream().map(Sql::of).collect(Collectors.joining(", ")))));
      }
    }
    return Optional.empty();
  }

  /**
   * Returns the clear expressions that an expression without an obstacle can equal, each with the
   * polynomial that is 1 for its records. Every record is in exactly one of them.
   */
  public Map<Expression, Polynomial> cases(Expression expression) {
    Protected column = columnsOf(expression).get(0);
    Map<Integer, Literal> values = representatives(column);
    Map<Expression, BitSet> alike = new LinkedHashMap<>();
    values.forEach(
        (level, value) ->
            alike.computeIfAbsent(at(expression, value), absent -> new BitSet()).set(level));
    BitSet all = new BitSet();
    values.keySet().forEach(all::set);
    Map<Expression, Polynomial> cases = new LinkedHashMap<>();
    alike.forEach((result, levels) -> cases.put(result, indicator(column, levels, all)));
    if (column.nullable()) {
      cases.merge(
          at(expression, new Literal(column.type(), null)),
          Polynomial.ONE.minus(presence(column)),
          Polynomial::plus);
    }
    return cases;
  }

  static Polynomial presence(Protected column) {
    return column.nullable()
        ? Polynomial.of(Factor.of(Factor.Kind.PRESENT, column.id()))
        : Polynomial.ONE;
  }

  /** Returns a value for each category or bucket that a record can be in, by its number. */
  private Map<Integer, Literal> representatives(Protected column) {
    Map<Integer, Literal> values = new LinkedHashMap<>();
    if (column.type().equals(Type.BOOLEAN)) {
      values.put(0, new Literal(Type.BOOLEAN, false));
      values.put(1, new Literal(Type.BOOLEAN, true));
    } else if (column.edges().isEmpty()) {
      column.categories().forEach(category -> values.put(values.size(), category));
    } else {
      Buckets buckets = new Buckets(column, folder);
      for (int bucket = 0; bucket < buckets.count(); bucket++) {
        Optional<Range> range = buckets.range(bucket);
        if (range.isPresent()) {
          values.put(bucket, buckets.valueOf(range.get().least()));
        } else if (column.type().isFloating()) {
          // A float just outside the bounds is rounded into them, but keeps its own bucket.
          values.put(bucket, buckets.valueOf(buckets.nearestBound(bucket)));
        }
      }
    }
    return values;
  }

  private static Polynomial indicator(Protected column, BitSet levels, BitSet all) {
    BitSet others = (BitSet) all.clone();
    others.andNot(levels);
    if (others.isEmpty()) {
      return presence(column);
    }
    if (column.type().equals(Type.BOOLEAN)) {
      Polynomial isTrue = Polynomial.of(Factor.of(Factor.Kind.TRUE, column.id()));
      return levels.get(1) ? isTrue : presence(column).minus(isTrue);
    }
    // Each level is a digit to retrieve, so "all but a few" is cheaper as a difference.
    return levels.cardinality() > 2 * others.cardinality() + 2
        ? presence(column).minus(Polynomial.of(new Factor(Factor.Kind.LEVEL, column.id(), others)))
        : Polynomial.of(new Factor(Factor.Kind.LEVEL, column.id(), levels));
  }

  private Expression at(Expression expression, Literal value) {
    return folder.fold(expression.replace(part -> part instanceof Protected ? value : null));
  }

  private static List<Protected> columnsOf(Expression expression) {
    return expression
        .walk()
        .filter(Protected.class::isInstance)
        .map(Protected.class::cast)
        .distinct()
        .toList();
  }
}
