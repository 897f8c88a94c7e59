package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;
import static io.authcsher.spark.internal.catalyst.Nodes.aliasesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.attributeOf;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.conditionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.join;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;
import static java.util.Objects.requireNonNull;

import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataTypes;

/**
 * Keeps an aggregate encrypted when its table is the side of an outer join that may be missing. The
 * rows without a match add nothing to a sum, so the sum is that of an inner join.
 */
final class OuterJoins {
  private OuterJoins() {}

  /** Returns the rows without those in which a join has made the call's argument NULL. */
  static Optional<LogicalPlan> matchedFor(Alias call, LogicalPlan rows) {
    AggregateFunction function = ((AggregateExpression) call.child()).aggregateFunction();
    if (!(function instanceof Sum
        || function instanceof Average
        || function instanceof Count
        || function instanceof CentralMomentAgg)) {
      return Optional.empty();
    }
    Set<ExprId> columns =
        Trees.childrenOf(function).stream()
            .flatMap(OuterJoins::strictIn)
            .collect(Collectors.toSet());
    return Optional.of(matched(rows, columns)).filter(fewer -> !fewer.fastEquals(rows));
  }

  /** Joins the results of such calls to all groups. A group that they lack has counts of zero. */
  static LogicalPlan withZeroCounts(
      List<Alias> calls,
      LogicalPlan results,
      LogicalPlan groups,
      BinaryOperator<LogicalPlan> joining) {
    Map<ExprId, Attribute> counts = new HashMap<>();
    List<Expression> renamed = new ArrayList<>();
    for (Attribute column : outputOf(results)) {
      boolean isCount =
          calls.stream()
              .anyMatch(
                  call ->
                      call.exprId().equals(column.exprId())
                          && ((AggregateExpression) call.child()).aggregateFunction()
                              instanceof Count);
      Expression output = isCount ? alias(column, column.name()) : column;
      renamed.add(output);
      if (isCount) {
        counts.put(attributeOf(output).exprId(), column);
      }
    }
    LogicalPlan all = joining.apply(groups, project(renamed, results));
    return project(
        outputOf(all).stream()
            .<Expression>map(
                column ->
                    counts.containsKey(column.exprId())
                        ? aliasAs(
                            CaseClasses.make(
                                Coalesce.class,
                                Trees.seqOf(
                                    List.<Expression>of(
                                        column, new Literal(0L, DataTypes.LongType)))),
                            requireNonNull(counts.get(column.exprId())))
                        : column)
            .toList(),
        all);
  }

  /** Returns the columns whose NULL makes the value NULL. */
  private static Stream<ExprId> strictIn(Expression value) {
    if (value instanceof Attribute column) {
      return Stream.of(column.exprId());
    }
    return value instanceof Cast || value instanceof BinaryArithmetic || value instanceof UnaryMinus
        ? Trees.childrenOf(value).stream().flatMap(OuterJoins::strictIn)
        : Stream.empty();
  }

  private static LogicalPlan matched(LogicalPlan node, Set<ExprId> given) {
    Set<ExprId> columns = idsOf(node);
    columns.retainAll(given);
    if (node instanceof Project || node instanceof Filter) {
      Map<ExprId, Expression> aliases = aliasesOf(node);
      List.copyOf(columns).stream()
          .filter(aliases::containsKey)
          .map(aliases::get)
          .flatMap(OuterJoins::strictIn)
          .forEach(columns::add);
      return withChildren(node, matched(childOf(node), columns));
    }
    if (!(node instanceof Join pair)) {
      return node;
    }
    boolean needsLeft = !Collections.disjoint(columns, idsOf(pair.left()));
    boolean needsRight = !Collections.disjoint(columns, idsOf(pair.right()));
    JoinType type = pair.joinType();
    if (type instanceof LeftOuter$ || type instanceof RightOuter$ || type instanceof FullOuter$) {
      boolean keepsLeft = !(type instanceof RightOuter$) && !needsRight;
      boolean keepsRight = !(type instanceof LeftOuter$) && !needsLeft;
      type =
          keepsLeft
              ? (keepsRight ? type : LeftOuter$.MODULE$)
              : keepsRight ? RightOuter$.MODULE$ : Inner$.MODULE$;
    } else if (!(type instanceof InnerLike)) {
      return withChildren(node, matched(pair.left(), columns), pair.right());
    }
    return join(
        matched(pair.left(), columns), matched(pair.right(), columns), type, conditionsOf(pair));
  }
}
