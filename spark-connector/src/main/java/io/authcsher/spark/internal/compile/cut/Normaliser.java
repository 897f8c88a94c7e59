package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;

import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.objects.InvokeLike;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Except;
import org.apache.spark.sql.catalyst.plans.logical.Intersect;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;

/**
 * Gives an analysed plan the shape that is cut: correlated subqueries are joins, set operations are
 * joins and aggregates, and filters are low. Spark's own rules do it, in Spark's order. Its whole
 * optimiser would also turn functions into calls of Java methods, which no application admits.
 */
final class Normaliser {
  private static final String RULES = "org.apache.spark.sql.catalyst.";
  private static final int MAX_ROUNDS = 100;

  private static final List<String> OF_SPARK_4 =
      List.of(
          "expressions.EliminatePipeOperators",
          "optimizer.EliminateSQLFunctionNode",
          "optimizer.PullOutNestedDataOuterRefExpressions");
  private static final List<String> UNWRAPPING =
      List.of(
          "analysis.EliminateSubqueryAliases",
          "expressions.EliminatePipeOperators",
          "analysis.EliminateView",
          "optimizer.EliminateSQLFunctionNode",
          "optimizer.RewriteNonCorrelatedExists",
          "optimizer.PullOutGroupingExpressions");
  private static final List<String> DECORRELATING =
      List.of(
          "optimizer.OptimizeOneRowRelationSubquery",
          "optimizer.PullOutNestedDataOuterRefExpressions",
          "optimizer.PullupCorrelatedPredicates");
  private static final List<String> REPLACING =
      List.of(
          "optimizer.RewriteExceptAll",
          "optimizer.RewriteIntersectAll",
          "optimizer.ReplaceIntersectWithSemiJoin",
          "optimizer.ReplaceExceptWithAntiJoin",
          "optimizer.ReplaceDistinctWithAggregate",
          "optimizer.ReplaceDeduplicateWithAggregate");
  private static final List<String> PUSHING =
      List.of(
          "optimizer.ReorderJoin",
          "optimizer.EliminateOuterJoin",
          "optimizer.PushDownPredicates",
          "optimizer.ColumnPruning",
          "optimizer.CollapseProject",
          "optimizer.BooleanSimplification",
          "optimizer.RewriteCorrelatedScalarSubquery",
          "optimizer.RewriteLateralSubquery",
          "optimizer.RemoveNoopOperators");

  private Normaliser() {}

  /** The result has the columns of the plan, in their order. */
  static LogicalPlan normalise(LogicalPlan analysed) {
    LogicalPlan plan = Trees.withoutCtes(analysed);
    Plans.nodesOf(plan).forEach(Normaliser::requireRepeatable);
    plan = rewritten(Plans.withClockStopped(unwrapped(plan, false)));
    if (Plans.nodesOf(plan)
        .flatMap(node -> expressionsOf(node).stream())
        .flatMap(Trees::walk)
        .anyMatch(part -> part instanceof SubqueryExpression subquery && subquery.isCorrelated())) {
      throw Refusal.ofQuery(
          "Spark does not turn one of its correlated subqueries into a join",
          "Write that subquery as a join.");
    }
    return plan;
  }

  /** Parts of a plan are copied and run apart, so each must give the same rows every time. */
  private static void requireRepeatable(LogicalPlan node) {
    if (node instanceof WithCTE || node.nodeName().startsWith("UnionLoop")) {
      throw Refusal.ofQuery(
          "it has a recursive WITH", "Store that part in a lookup table, and join that.");
    }
    expressionsOf(node).stream()
        .flatMap(Trees::walk)
        .filter(
            part ->
                Nodes.drawsRandomIv(part)
                    || (!part.deterministic()
                        && Trees.childrenOf(part).stream().allMatch(Expression::deterministic)))
        .findFirst()
        .ifPresent(
            random -> {
              throw Refusal.of(
                  Nodes.textOf(random),
                  "it is not deterministic, and clear columns are read more than once",
                  "Store it in a lookup table, and join that.");
            });
  }

  private static LogicalPlan unwrapped(LogicalPlan plan, boolean inSubquery) {
    LogicalPlan bare =
        plan.transformUp(
            Trees.planRule(
                node ->
                    node instanceof ResolvedHint
                            || node instanceof RepartitionOperation
                            || node instanceof RebalancePartitions
                        ? childOf(node)
                        : Nodes.withSubqueries(
                            spelledOut(distinctEarly(node), inSubquery),
                            inner -> unwrapped(inner, true))));
    return apply(UNWRAPPING, bare);
  }

  /** To decorrelate, Spark must see the plain aggregates behind the likes of count_if. */
  private static LogicalPlan spelledOut(LogicalPlan node, boolean aggregatesToo) {
    return (LogicalPlan)
        node.mapExpressions(
            expression ->
                Trees.spelledOut(
                    expression,
                    alias ->
                        (aggregatesToo || !(alias instanceof AggregateFunction))
                            && Trees.walk(Trees.part(alias, "replacement", Expression.class))
                                .noneMatch(InvokeLike.class::isInstance)));
  }

  /** Where repeated rows make no difference, each input gives groups in place of records. */
  private static LogicalPlan distinctEarly(LogicalPlan node) {
    if ((node instanceof Intersect both && !both.isAll())
        || (node instanceof Except only && !only.isAll())) {
      return node.mapChildren(Distinct::new);
    }
    return node instanceof Distinct distinct && distinct.child() instanceof Union union
        ? new Distinct(union.mapChildren(Distinct::new))
        : node;
  }

  private static LogicalPlan rewritten(LogicalPlan given) {
    LogicalPlan plan =
        apply(DECORRELATING, given)
            .transformUp(Trees.planRule(node -> Nodes.withSubqueries(node, Normaliser::rewritten)));
    plan = untilSettled(PUSHING, untilSettled(REPLACING, plan));
    plan = untilSettled(PUSHING, apply(List.of("optimizer.RewritePredicateSubquery"), plan));
    return apply(
        List.of("analysis.UpdateAttributeNullability"),
        plan.transformUp(Trees.planRule(EmptyInputs::dropped)));
  }

  private static LogicalPlan untilSettled(List<String> rules, LogicalPlan given) {
    LogicalPlan plan = given;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      LogicalPlan before = plan;
      plan = apply(rules, before);
      if (plan.fastEquals(before)) {
        break;
      }
    }
    return plan;
  }

  private static LogicalPlan apply(List<String> rules, LogicalPlan given) {
    LogicalPlan plan = given;
    for (String rule : rules) {
      if (!Trees.isSpark3() || !OF_SPARK_4.contains(rule)) {
        plan = (LogicalPlan) Trees.call(Trees.singleton(RULES + rule), "apply", plan);
      }
    }
    return plan;
  }
}
