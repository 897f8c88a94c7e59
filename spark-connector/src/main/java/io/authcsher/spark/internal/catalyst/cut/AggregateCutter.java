package io.authcsher.spark.internal.catalyst.cut;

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
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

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
    Optional<LogicalPlan> rolledUp = fromFinestSet(calls, demand);
    if (rolledUp.isPresent()) {
      return rolledUp.get();
    }
    Batch whole = new Batch(node.child(), calls);
    if (fits(whole)) {
      return fromSums(whole, demand);
    }
    List<Batch> batches = new ArrayList<>();
    Map<List<Expression>, List<Alias>> counted = new LinkedHashMap<>();
    List<Alias> rest = new ArrayList<>();
    boolean divisible = repeatable && fits(new Batch(node.child(), List.of()));
    for (Alias call : calls) {
      if (divisible
          && (add(call, node.child(), batches)
              || OuterJoins.matchedFor(call, node.child())
                  .filter(rows -> add(call, rows, batches))
                  .isPresent())) {
        continue;
      }
      Optional<Histogram> counts =
          Histogram.of(List.of(call), keys, node.child(), cutter.skeletons());
      if (divisible && counts.filter(this::fits).isPresent()) {
        counted
            .computeIfAbsent(counts.orElseThrow().values(), absent -> new ArrayList<>())
            .add(call);
      } else {
        rest.add(call);
      }
    }
    List<LogicalPlan> complete = new ArrayList<>();
    if (!rest.isEmpty() || !divisible) {
      complete.add(fromPartialSums(rest, demand).orElseGet(() -> fromRecords(rest, demand)));
    }
    counted.values().forEach(same -> complete.add(fromCounts(same, demand)));
    List<Batch> partial =
        batches.stream().filter(batch -> !batch.rows.fastEquals(node.child())).toList();
    batches.stream()
        .filter(batch -> !partial.contains(batch))
        .forEach(batch -> complete.add(fromSums(batch, demand)));
    if (complete.isEmpty()) {
      complete.add(fromSums(new Batch(node.child(), List.of()), demand));
    }
    LogicalPlan rows = complete.stream().reduce(this::joined).orElseThrow();
    for (Batch batch : partial) {
      rows = OuterJoins.withZeroCounts(batch.calls, fromSums(batch, demand), rows, this::joined);
    }
    return rows;
  }

  /** Puts the call into the first batch that still fits with it, or into one of its own. */
  private boolean add(Alias call, LogicalPlan rows, List<Batch> batches) {
    Batch alone = new Batch(rows, List.of(call));
    if (!fits(alone)) {
      return false;
    }
    for (int at = 0; at < batches.size(); at++) {
      Batch larger =
          new Batch(rows, Stream.concat(batches.get(at).calls.stream(), Stream.of(call)).toList());
      if (batches.get(at).rows.fastEquals(rows) && fits(larger)) {
        batches.set(at, larger);
        return true;
      }
    }
    batches.add(alone);
    return true;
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

  private LogicalPlan fromCounts(List<Alias> calls, Demand demand) {
    Histogram histogram = Histogram.of(calls, keys, node.child(), cutter.skeletons()).orElseThrow();
    Aggregate top = grouped(histogram.calls(), histogram.counts());
    return withChildren(
        top, partsOf(histogram.counts(), demand.because(clauseOf(calls)).below(top, 0)));
  }

  private Optional<LogicalPlan> fromPartialSums(List<Alias> calls, Demand demand) {
    return canMerge(calls)
        ? belowUnion(calls)
            .or(() -> belowJoin(calls, node.child()))
            .map(merged -> cutter.leftToApplication(merged, demand.because(clauseOf(calls))))
        : Optional.empty();
  }

  /** A restriction may spare the finest set's groups, all of which the other sets would need. */
  private Optional<LogicalPlan> fromFinestSet(List<Alias> calls, Demand demand) {
    if (!canMerge(calls) || !demand.restriction().conditions().isEmpty()) {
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

  /** Without a column among them, constant keys still make an empty input give no group. */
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

  /** It pays if that keeps one input's records closed. */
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
