package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aggregate;
import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.hasSubquery;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;

import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/**
 * Aggregates that follow from how often each value occurs, such as max or the median.
 *
 * @param values the protected expressions that are counted, in Spark's canonical form
 * @param counts groups the rows by the keys and those values
 * @param calls the same aggregates over the counts
 */
record Histogram(List<Expression> values, Aggregate counts, List<Alias> calls) {
  /** Returns nothing if a call needs more than counts of protected values. */
  static Optional<Histogram> of(
      List<Alias> calls, List<Expression> keys, LogicalPlan rows, Skeletons skeletons) {
    Alias count =
        alias(
            CaseClasses.make(
                    Count.class, Trees.seqOf(List.of(new Literal(1, DataTypes.IntegerType))))
                .toAggregateExpression(),
            "count(1)");
    Map<Expression, Alias> values = new LinkedHashMap<>();
    UnaryOperator<Expression> counted =
        value ->
            referencesOf(value).isEmpty()
                ? value
                : values
                    .computeIfAbsent(
                        value.canonicalized(), absent -> alias(value, Nodes.textOf(value)))
                    .toAttribute();
    List<Alias> restated = new ArrayList<>();
    for (Alias named : calls) {
      AggregateExpression call = (AggregateExpression) named.child();
      if (call.filter().isDefined() || hasSubquery(call)) {
        return Optional.empty();
      }
      Expression function =
          plain(call.aggregateFunction())
              .mapChildren(
                  operand ->
                      operand instanceof SortOrder
                          ? operand.mapChildren(counted::apply)
                          : counted.apply(operand));
      if (!call.isDistinct()
          && !(function instanceof Min
              || function instanceof Max
              || function instanceof CollectSet
              || function instanceof HyperLogLogPlusPlus)) {
        if (!(function instanceof Percentile percentile
            && percentile.frequencyExpression().equals(new Literal(1L, DataTypes.LongType)))) {
          return Optional.empty();
        }
        Iterator<Expression> operands =
            List.of(percentile.child(), percentile.percentageExpression(), count.toAttribute())
                .iterator();
        function = function.mapChildren(old -> operands.next());
      }
      restated.add(alias(withFunction(call, function), named.name(), named.exprId()));
    }
    // Groups by a clear value, such as an id, could be single records.
    Set<ExprId> clear = skeletons.clearColumns(rows);
    if (values.values().stream().anyMatch(value -> clear.containsAll(referencesOf(value)))) {
      return Optional.empty();
    }
    List<Expression> finer = new ArrayList<>(keys);
    values.values().forEach(value -> finer.add(value.toAttribute()));
    if (finer.isEmpty()) {
      // Without a key, no records would still give a row, and its constants would be counted.
      finer.add(Literal.TrueLiteral());
    }
    return Optional.of(
        new Histogram(
            List.copyOf(values.keySet()),
            aggregate(
                finer,
                Stream.concat(
                        finer.stream().filter(Attribute.class::isInstance).distinct(),
                        Stream.of(count))
                    .toList(),
                project(
                    Stream.<Expression>concat(outputOf(rows).stream(), values.values().stream())
                        .toList(),
                    rows)),
            restated));
  }

  /** Returns the call without its FILTER, if it gives NULL or a count of 0 for no rows. */
  static Optional<Alias> unfiltered(Alias named) {
    AggregateExpression call = (AggregateExpression) named.child();
    Expression function = plain(call.aggregateFunction());
    return function instanceof Min
            || function instanceof Max
            || function instanceof Count
            || function instanceof Percentile
        ? Optional.of(alias(withFunction(call, function), named.name(), named.exprId()))
        : Optional.empty();
  }

  private static Expression withFunction(AggregateExpression call, Expression function) {
    return CaseClasses.make(
        AggregateExpression.class,
        function,
        call.mode(),
        call.isDistinct(),
        Option.empty(),
        NamedExpression.newExprId());
  }

  private static Expression plain(Expression function) {
    return function instanceof RuntimeReplaceable alias
            && alias.replacement() instanceof AggregateFunction replacement
        ? plain(replacement)
        : function;
  }
}
