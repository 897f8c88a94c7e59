package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aggregate;
import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.join;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.Option;

/**
 * Cuts an aggregate that cannot be one part. Each of its functions is computed in the way that
 * discloses least: from encrypted sums, from encrypted counts of each value, from the encrypted
 * sums of finer groups, or else from records. The application joins the results on the keys.
 */
final class AggregateCutter {
  /** Functions that are computed together, from these rows. */
  private record Batch(LogicalPlan rows, List<Alias> calls) {}

  private final Cutter cutter;
  private final Aggregate node;
  private final List<Expression> keys;
  private final List<Attribute> keyColumns;
  private final boolean repeatable;

  AggregateCutter(Cutter cutter, Aggregate node) {
    this.cutter = cutter;
    this.node = node;
    this.keys = Trees.parts(node, "groupingExpressions", Expression.class);
    this.keyColumns =
        keys.stream()
            .filter(Attribute.class::isInstance)
            .map(Attribute.class::cast)
            .distinct()
            .toList();
    this.repeatable = Skeletons.isRepeatable(node.child());
  }

  LogicalPlan cut(Demand given) {
    if (!keys.stream().allMatch(key -> key instanceof Attribute || key.foldable())) {
      return cutter.leftToApplication(node, given.because(clauseOf(List.of())));
    }
    Map<Expression, Alias> calls = new LinkedHashMap<>();
    List<Expression> outputs =
        Trees.parts(node, "aggregateExpressions", Expression.class).stream()
            .map(
                output ->
                    output.transformDown(
                        Trees.rule(
                            part ->
                                part instanceof AggregateExpression
                                    ? calls
                                        .computeIfAbsent(
                                            part.canonicalized(),
                                            absent -> alias(part, Nodes.textOf(part)))
                                        .toAttribute()
                                    : part)))
            .toList();
    List<Alias> all = List.copyOf(calls.values());
    Project top = project(outputs, grouped(all, node.child()));
    Demand demand = cutter.clauseOf(top).map(given::because).orElse(given);
    return cutter.over(top, demand, child -> compute(all, demand.below(top, child)));
  }

  private LogicalPlan compute(List<Alias> calls, Demand demand) {
    Batch whole = new Batch(node.child(), calls);
    // The other ways add up finer groups, of which a rule would withhold some and so falsify the
    // rest.
    if (cutter.parts().isRuled(node)) {
      return fits(whole) ? fromSums(whole, demand) : fromRecords(calls, demand);
    }
    Optional<LogicalPlan> rolledUp = fromFinestSet(calls, demand);
    if (rolledUp.isPresent()) {
      return rolledUp.get();
    }
    if (fits(whole)) {
      return fromSums(whole, demand);
    }
    List<Batch> summed = new ArrayList<>();
    List<Batch> counted = new ArrayList<>();
    List<Alias> rest = new ArrayList<>();
    boolean divisible = repeatable && fits(new Batch(node.child(), List.of()));
    Set<ExprId> opened = divisible ? columnsOpenedFor(calls) : Set.of();
    for (Alias call : calls) {
      boolean tellsNoMore = !opened.isEmpty() && opened.containsAll(referencesOf(call));
      if (!divisible || tellsNoMore || !(addToSums(call, summed) || addToCounts(call, counted))) {
        rest.add(call);
      }
    }
    List<LogicalPlan> complete = new ArrayList<>();
    if (!rest.isEmpty() || !divisible) {
      complete.add(fromPartialSums(rest, demand).orElseGet(() -> fromRecords(rest, demand)));
    }
    // A batch of fewer rows may lack some of the groups.
    Map<Batch, LogicalPlan> partial = new LinkedHashMap<>();
    for (Batch batch : Stream.concat(counted.stream(), summed.stream()).toList()) {
      LogicalPlan results =
          counted.contains(batch) ? fromCounts(batch, demand) : fromSums(batch, demand);
      if (batch.rows.fastEquals(node.child())) {
        complete.add(results);
      } else {
        partial.put(batch, results);
      }
    }
    if (complete.isEmpty()) {
      complete.add(fromSums(new Batch(node.child(), List.of()), demand));
    }
    LogicalPlan rows = complete.stream().reduce(this::joined).orElseThrow();
    for (Map.Entry<Batch, LogicalPlan> next : partial.entrySet()) {
      rows = OuterJoins.withZeroCounts(next.getKey().calls, next.getValue(), rows, this::joined);
    }
    return rows;
  }

  /**
   * Returns the columns that some call opens for each record. A pass would hide nothing of those.
   */
  private Set<ExprId> columnsOpenedFor(List<Alias> calls) {
    return referencesOf(
        calls.stream()
            .filter(call -> !Merges.allows(call))
            .filter(
                call ->
                    !addToSums(call, new ArrayList<>()) && !addToCounts(call, new ArrayList<>()))
            .flatMap(
                call ->
                    Trees.childrenOf(((AggregateExpression) call.child()).aggregateFunction())
                        .stream())
            .filter(Attribute.class::isInstance)
            .toList());
  }

  private boolean addToSums(Alias call, List<Batch> batches) {
    Optional<Batch> alone =
        Stream.concat(Stream.of(node.child()), OuterJoins.matchedFor(call, node.child()).stream())
            .map(rows -> new Batch(rows, List.of(call)))
            .filter(this::fits)
            .findFirst();
    alone.ifPresent(batch -> add(batch, batches, this::fits));
    return alone.isPresent();
  }

  /** Calls share counts only if they are of the same values, since joint counts would tell more. */
  private boolean addToCounts(Alias call, List<Batch> batches) {
    Option<Expression> filter = ((AggregateExpression) call.child()).filter();
    Optional<Batch> alone =
        filter.isEmpty()
            ? Optional.of(new Batch(node.child(), List.of(call)))
            : Histogram.unfiltered(call)
                .map(bare -> new Batch(new Filter(filter.get(), node.child()), List.of(bare)));
    Optional<List<Expression>> values =
        alone.flatMap(this::histogramOf).filter(this::fits).map(Histogram::values);
    if (values.isPresent()) {
      add(
          alone.orElseThrow(),
          batches,
          larger ->
              larger.calls.stream()
                  .allMatch(
                      next ->
                          histogramOf(new Batch(larger.rows, List.of(next)))
                              .map(Histogram::values)
                              .equals(values)));
    }
    return values.isPresent();
  }

  /**
   * Puts the call into the first batch of the same rows that can take it, or into one of its own.
   */
  private static void add(Batch alone, List<Batch> batches, Predicate<Batch> works) {
    for (int at = 0; at < batches.size(); at++) {
      Batch larger =
          new Batch(
              alone.rows,
              Stream.concat(batches.get(at).calls.stream(), alone.calls.stream()).toList());
      if (batches.get(at).rows.fastEquals(alone.rows) && works.test(larger)) {
        batches.set(at, larger);
        return;
      }
    }
    batches.add(alone);
  }

  private Optional<Histogram> histogramOf(Batch batch) {
    return Histogram.of(batch.calls, keys, batch.rows, cutter.skeletons());
  }

  private boolean fits(Batch batch) {
    return setsOf(grouped(batch.calls, batch.rows)).stream().allMatch(cutter.parts()::fits);
  }

  private boolean fits(Histogram histogram) {
    return setsOf(histogram.counts()).stream().allMatch(cutter.parts()::fits);
  }

  private LogicalPlan fromSums(Batch batch, Demand demand) {
    return partsOf(grouped(batch.calls, batch.rows), demand);
  }

  private LogicalPlan fromCounts(Batch batch, Demand demand) {
    Histogram histogram = histogramOf(batch).orElseThrow();
    Aggregate top = grouped(histogram.calls(), histogram.counts());
    return withChildren(
        top, partsOf(histogram.counts(), demand.because(clauseOf(batch.calls)).below(top, 0)));
  }

  private Optional<LogicalPlan> fromPartialSums(List<Alias> calls, Demand demand) {
    return canMerge(calls)
        ? belowUnion(calls)
            .or(() -> belowJoin(calls, node.child()))
            .map(merged -> cutter.leftToApplication(merged, demand.because(clauseOf(calls))))
        : Optional.empty();
  }

  /**
   * Computes all grouping sets from the finest one. That is ruled out under a restriction, which
   * may skip groups that the other sets need. It is also ruled out if no key tells the copies of a
   * row apart.
   */
  private Optional<LogicalPlan> fromFinestSet(List<Alias> calls, Demand demand) {
    if (!canMerge(calls)
        || !demand.restriction().conditions().isEmpty()
        || setsOf(grouped(calls, node.child())).size() == 1) {
      return Optional.empty();
    }
    return FinestSet.of(calls, keyColumns, node.child())
        .map(
            set ->
                withChildren(
                    set.merged(),
                    withChildren(
                        set.merged().child(), cutter.cut(set.groups(), set.below(demand)))));
  }

  /**
   * Keys that are all constant rule merging out, since with them an empty input must give no group.
   */
  private boolean canMerge(List<Alias> calls) {
    return repeatable
        && !calls.isEmpty()
        && calls.stream().allMatch(Merges::allows)
        && keyColumns.isEmpty() == keys.isEmpty();
  }

  private Optional<Aggregate> belowJoin(List<Alias> calls, LogicalPlan rows) {
    return PartialSums.of(calls, keyColumns, rows, cutter.skeletons())
        .filter(cutter.parts()::admit)
        .map(PartialSums::merged);
  }

  /** Aggregating below a union pays if that keeps one input's records closed. */
  private Optional<Aggregate> belowUnion(List<Alias> calls) {
    return UnionSums.of(calls, keyColumns, node.child())
        .filter(
            sums ->
                sums.partials().stream()
                    .anyMatch(
                        input ->
                            cutter.parts().staysEncrypted(input)
                                || belowJoin(calls, input.child()).isPresent()))
        .map(UnionSums::merged);
  }

  /** Each argument gets a column, so that the application need not be given its operands. */
  private LogicalPlan fromRecords(List<Alias> calls, Demand demand) {
    List<Expression> columns = new ArrayList<>(outputOf(node.child()));
    UnaryOperator<Expression> computedFirst =
        argument -> {
          if (argument instanceof Attribute
              || argument instanceof SortOrder
              || referencesOf(argument).isEmpty()) {
            return argument;
          }
          Alias column = alias(argument, Nodes.textOf(argument));
          columns.add(column);
          return column.toAttribute();
        };
    List<Alias> restated = new ArrayList<>();
    for (Alias call : calls) {
      AggregateExpression function = (AggregateExpression) call.child();
      // A filter may be what keeps an argument from failing.
      restated.add(
          function.filter().isDefined()
              ? call
              : alias(
                  function.mapChildren(inner -> inner.mapChildren(computedFirst::apply)),
                  call.name(),
                  call.exprId()));
    }
    Aggregate wanted = grouped(calls, node.child());
    boolean ofOnePart =
        cutter.parts().fits(Demand.narrowed(node.child(), referencesOf(expressionsOf(wanted))));
    return cutter.leftToApplication(
        grouped(restated, project(columns, node.child())),
        demand.because(
            new Reason(clauseOf(calls), ofOnePart ? cutter.parts().adviceOn(wanted) : "")));
  }

  /** Returns the union of a part for each grouping set, all of which fit. */
  private LogicalPlan partsOf(Aggregate groups, Demand demand) {
    return Nodes.union(
        setsOf(groups).stream()
            .map(set -> cutter.parts().use(set, node, demand).orElseThrow())
            .toList());
  }

  private List<LogicalPlan> setsOf(Aggregate groups) {
    return repeatable ? Rollups.setsOf(groups) : List.of(groups);
  }

  private LogicalPlan joined(LogicalPlan left, LogicalPlan right) {
    List<Expression> columns = new ArrayList<>();
    List<Expression> same = new ArrayList<>();
    for (Attribute column : outputOf(right)) {
      if (idsOf(left).contains(column.exprId())) {
        Alias copy = alias(column, column.name());
        columns.add(copy);
        same.add(new EqualNullSafe(column, copy.toAttribute()));
      } else {
        columns.add(column);
      }
    }
    return join(left, project(columns, right), LeftOuter$.MODULE$, same);
  }

  private Aggregate grouped(List<Alias> calls, LogicalPlan rows) {
    return aggregate(
        keys, Stream.<Expression>concat(keyColumns.stream(), calls.stream()).toList(), rows);
  }

  /** Names a key if that is what cannot be computed, or else a call, preferring a protected one. */
  private String clauseOf(List<Alias> calls) {
    Set<ExprId> clear = cutter.skeletons().clearColumns(node.child());
    Predicate<Expression> isProtected = part -> !clear.containsAll(referencesOf(part));
    Optional<String> key =
        keys.stream()
            .filter(isProtected)
            .findFirst()
            .filter(unused -> !fits(new Batch(node.child(), List.of())))
            .map(first -> "GROUP BY " + Nodes.textOf(first));
    return key.or(
            () ->
                Stream.concat(calls.stream().filter(isProtected), calls.stream())
                    .findFirst()
                    .map(Alias::name))
        .orElse("GROUP BY");
  }
}
