package io.authcsher.query.lower;

import io.authcsher.query.lower.Lowered.Obstacle;
import io.authcsher.query.lower.Stretches.Stretch;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Computes any function of one protected column that has few outcomes, by trying the function on
 * each kind of value. Categories and buckets tell the kinds apart where they can, since that is far
 * cheaper than the comparisons that do so otherwise.
 */
public final class Categories {
  private static final int MAX_COMPARISONS = 256;

  private final Folder folder;
  private final int maxStretches;
  private final Map<Expression, Optional<List<Stretch>>> stretches = new HashMap<>();

  public Categories(Folder folder) {
    this(folder, MAX_COMPARISONS);
  }

  /** Takes the most comparisons that one function may need. */
  public Categories(Folder folder, int maxComparisons) {
    this.folder = folder;
    this.maxStretches = maxComparisons + 1;
  }

  /** Returns why {@link #cases} cannot take an expression, or nothing if it can. */
  public Optional<Obstacle> obstacle(Expression expression) {
    List<Protected> columns = columnsOf(expression);
    if (columns.size() > 1) {
      return Optional.of(
          new Obstacle(
              expression,
              "it is neither a sum of products nor a plain comparison of protected columns",
              "Compare columns of one type as they are, or store the expression as a protected"
                  + " column of its own."));
    }
    if (isDeclared(expression) || stretchesOf(expression).isPresent()) {
      return Optional.empty();
    }
    String name = columns.get(0).name();
    if (columns.get(0).compact()) {
      return Optional.of(
          new Obstacle(
              expression,
              "it changes too often along the list of categories of '%s'".formatted(name),
              "List the categories that belong together next to each other, or store their kind as"
                  + " a column of its own."));
    }
    return Optional.of(
        new Obstacle(
            expression,
            "it is not a sum of products, and may change too often or fail within the bounds of '%s'"
                .formatted(name),
            "Store it as a protected column of its own, or write the table with narrower bounds in the option 'bounds.%s'."
                .formatted(name)));
  }

  /** Returns true if the expression has one protected column, and needs no comparison of it. */
  boolean isDeclared(Expression expression) {
    List<Protected> columns = columnsOf(expression);
    Protected column = columns.get(0);
    if (columns.size() > 1) {
      return false;
    }
    if (column.type().equals(Type.BOOLEAN) || !column.categories().isEmpty()) {
      return !column.compact();
    }
    Buckets buckets = new Buckets(column, folder);
    return !column.edges().isEmpty()
        && IntStream.range(0, buckets.count())
            .mapToObj(buckets::range)
            .flatMap(Optional::stream)
            .allMatch(range -> buckets.isConstant(expression, range));
  }

  /**
   * Returns the clear expressions that an expression without an obstacle can equal, each with the
   * polynomial that is 1 for its records. Every record is in exactly one of them.
   */
  public Map<Expression, Polynomial> cases(Expression expression) {
    Protected column = columnsOf(expression).get(0);
    Map<Expression, Polynomial> cases =
        isDeclared(expression) ? byBin(expression, column) : byStretch(expression, column);
    if (column.nullable()) {
      cases.merge(
          at(expression, new Literal(column.type(), null)),
          Polynomial.ONE.minus(presence(column)),
          Polynomial::plus);
    }
    return cases;
  }

  private Optional<List<Stretch>> stretchesOf(Expression expression) {
    return maxStretches == 1
        ? Optional.empty()
        : stretches.computeIfAbsent(
            expression, absent -> find(expression, columnsOf(expression).get(0)));
  }

  /**
   * Finds the stretches on which the expression is constant. For a compact list, they are runs of
   * its categories' numbers.
   */
  private Optional<List<Stretch>> find(Expression expression, Protected column) {
    if (!column.compact()) {
      return new Stretches(column, folder).of(expression, maxStretches);
    }
    List<Stretch> runs = new ArrayList<>();
    for (int bin = 0; bin < column.categories().size() && runs.size() <= maxStretches; bin++) {
      Expression result = at(expression, column.categories().get(bin));
      if (runs.isEmpty() || !runs.get(runs.size() - 1).result().equals(result)) {
        runs.add(new Stretch(BigDecimal.valueOf(bin), result));
      }
    }
    return runs.size() <= maxStretches ? Optional.of(runs) : Optional.empty();
  }

  private Map<Expression, Polynomial> byStretch(Expression expression, Protected column) {
    List<Stretch> all = stretchesOf(expression).orElseThrow();
    Map<Expression, Polynomial> cases = new LinkedHashMap<>();
    Polynomial before = Polynomial.ZERO;
    for (int at = 0; at < all.size(); at++) {
      Polynomial below =
          at == all.size() - 1
              ? Polynomial.ONE
              : Polynomial.of(
                  Factor.below(
                      column.id(),
                      Bound.constant(all.get(at + 1).least(), Bound.Rounding.of(column.type()))));
      cases.merge(
          all.get(at).result(), below.minus(before).times(presence(column)), Polynomial::plus);
      before = below;
    }
    return cases;
  }

  private Map<Expression, Polynomial> byBin(Expression expression, Protected column) {
    Map<Integer, Literal> values = representatives(column);
    Map<Expression, BitSet> alike = new LinkedHashMap<>();
    values.forEach(
        (bin, value) ->
            alike.computeIfAbsent(at(expression, value), absent -> new BitSet()).set(bin));
    BitSet all = new BitSet();
    values.keySet().forEach(all::set);
    Map<Expression, Polynomial> cases = new LinkedHashMap<>();
    alike.forEach((result, bins) -> cases.put(result, indicator(column, bins, all)));
    return cases;
  }

  public static Polynomial presence(Protected column) {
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

  private static Polynomial indicator(Protected column, BitSet bins, BitSet all) {
    BitSet others = (BitSet) all.clone();
    others.andNot(bins);
    if (others.isEmpty()) {
      return presence(column);
    }
    if (column.type().equals(Type.BOOLEAN)) {
      Polynomial isTrue = Polynomial.of(Factor.of(Factor.Kind.TRUE, column.id()));
      return bins.get(1) ? isTrue : presence(column).minus(isTrue);
    }
    // Each bin is a digit to retrieve, so "all but a few" is cheaper as a difference.
    return bins.cardinality() > 2 * others.cardinality() + 2
        ? presence(column).minus(Polynomial.of(new Factor(Factor.Kind.BIN, column.id(), others)))
        : Polynomial.of(new Factor(Factor.Kind.BIN, column.id(), bins));
  }

  private Expression at(Expression expression, Literal value) {
    return new Substitution(value, folder).in(expression);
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
