package io.authcsher.spark.internal.answer;

import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.conditionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.filter;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;

import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import io.authcsher.spark.internal.compile.remainder.Failures;
import io.authcsher.spark.internal.read.ProtectedUse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.OuterReference;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.types.ObjectType;

/**
 * Puts answers in the place of the largest pieces of a query that can be cut. What lies above them,
 * such as a user-defined function, stays with this Spark, whose code it is. Nothing runs here.
 */
record AnswerFinder(LocalAsker asker) {
  private static final String RULES = "org.apache.spark.sql.catalyst.";

  /** The last of these rules makes all pieces of a query agree on the time. */
  private static final List<String> UNWRAPPING =
      List.of(
          "analysis.EliminateSubqueryAliases",
          "analysis.EliminateView",
          "optimizer.ComputeCurrentTime");

  /** Returns a plan with the same columns, which reads no protected column. */
  LogicalPlan answered(LogicalPlan query) {
    // A WITH query that is not deterministic stays, so that all of its uses see the same rows.
    LogicalPlan plan = CaseClasses.make(InlineCTE.class, false).apply(query);
    return answer(query).orElseGet(() -> around(unwrapped(plan), idsOf(plan)));
  }

  /** Returns false for a piece of a plan that refers to something outside it. */
  static boolean standsAlone(LogicalPlan plan) {
    Set<Long> defined =
        Plans.nodesOf(plan)
            .flatMap(
                node ->
                    node instanceof CTERelationDef named ? Stream.of(named.id()) : Stream.empty())
            .collect(Collectors.toSet());
    return !(plan instanceof CTERelationDef)
        && Plans.nodesOf(plan)
            .noneMatch(
                node ->
                    node instanceof CTERelationRef use
                        ? !defined.contains(use.cteId())
                        : node.nodeName().equals("UnionLoopRef"))
        && Trees.walk(plan)
            .flatMap(node -> expressionsOf(node).stream())
            .flatMap(Trees::walk)
            .noneMatch(OuterReference.class::isInstance);
  }

  private LogicalPlan answered(LogicalPlan node, Set<ExprId> needed) {
    LogicalPlan narrow = Sinking.narrowed(node, needed);
    return mayBeProtected(narrow) ? answer(narrow).orElseGet(() -> around(node, needed)) : narrow;
  }

  /** Leaves as little of a node to Spark as it can. The result has at least the needed columns. */
  private LogicalPlan around(LogicalPlan given, Set<ExprId> needed) {
    LogicalPlan node = Sinking.pruned(given, needed);
    if (node instanceof Filter rows) {
      return aroundFilter(rows, needed);
    }
    if (node instanceof GlobalLimit && childOf(node) instanceof LocalLimit local) {
      return local.child() instanceof Project above
          ? over(
              withChildren(above, withChildren(node, withChildren(local, above.child()))), needed)
          : withChildren(node, over(local, needed));
    }
    return node instanceof Aggregate groups
        ? over(Sinking.bareAggregates(groups), needed)
        : over(node, needed);
  }

  /** Applies the conditions that can be applied before anything is opened. */
  private LogicalPlan aroundFilter(Filter node, Set<ExprId> needed) {
    Set<ExprId> used = Sinking.neededBy(node, needed);
    boolean inputFits = fits(Sinking.narrowed(node.child(), used));
    List<Expression> early = new ArrayList<>();
    List<Expression> late = new ArrayList<>();
    for (Expression test : conditionsOf(node)) {
      boolean sinks =
          test.deterministic()
              && (inputFits
                  ? fits(Sinking.narrowed(new Filter(test, node.child()), used))
                  : Trees.walk(test).noneMatch(UserDefinedExpression.class::isInstance));
      (sinks ? early : late).add(test);
    }
    LogicalPlan lower = filter(early, node.child());
    LogicalPlan sunk = inputFits || early.isEmpty() ? lower : Sinking.oneStep(lower);
    if (!late.isEmpty()) {
      return over(filter(late, sunk), needed);
    }
    return sunk.fastEquals(lower) ? over(node, needed) : answered(sunk, needed);
  }

  /** Leaves the node itself to Spark. */
  private LogicalPlan over(LogicalPlan node, Set<ExprId> needed) {
    Set<ExprId> used = Sinking.neededBy(node, needed);
    return Nodes.withSubqueries(
        Sinking.bareExists(node.mapChildren(child -> answered(child, used))),
        subquery -> answered(unwrapped(subquery), idsOf(subquery)));
  }

  private boolean fits(LogicalPlan plan) {
    return mayBeProtected(plan) ? answer(plan).isPresent() : standsAlone(plan);
  }

  /** Returns nothing if the plan cannot be cut as a whole. */
  private Optional<LogicalPlan> answer(LogicalPlan plan) {
    List<Attribute> columns = outputOf(plan);
    if (!standsAlone(plan)
        || endsInRepartition(plan)
        || columns.stream().anyMatch(column -> column.dataType() instanceof ObjectType)) {
      return Optional.empty();
    }
    // A leaf may have each column only once, and a result needs at least one column.
    Set<ExprId> seen = new HashSet<>();
    List<? extends Expression> distinct =
        columns.isEmpty()
            ? List.of(alias(Literal.TrueLiteral(), "that it exists"))
            : columns.stream().filter(column -> seen.add(column.exprId())).toList();
    boolean same = distinct.size() == columns.size();
    LogicalPlan asked = Leaves.asAnalysed(same ? plan : project(distinct, plan));
    Dataset<Row> query = Trees.frameOf(asked, asker.session().emptyDataFrame());
    try {
      return CutQuery.of(query)
          .map(cut -> Leaves.of(new AnswerRelation(asker, query, cut), outputOf(asked)))
          .map(leaf -> same ? leaf : project(columns, leaf));
    } catch (Refusal refusal) {
      if (Trees.childrenOf(
              plan instanceof Project
                      && expressionsOf(plan).stream().allMatch(Attribute.class::isInstance)
                  ? childOf(plan)
                  : plan)
          .isEmpty()) {
        throw Failures.forUser(refusal);
      }
      return Optional.empty();
    }
  }

  /** A use of a WITH query gives its columns other ids, which hides where they come from. */
  private static boolean mayBeProtected(LogicalPlan plan) {
    return ProtectedUse.isIn(plan) || Plans.nodesOf(plan).anyMatch(WithCTE.class::isInstance);
  }

  /**
   * A repartition at the end stays with Spark, since a cut would drop it and the program may rely
   * on it.
   */
  private static boolean endsInRepartition(LogicalPlan node) {
    boolean keepsPartitions =
        node instanceof Project
            || node instanceof Filter
            || node instanceof SubqueryAlias
            || node instanceof View
            || node instanceof ResolvedHint
            || (node instanceof Sort sort && !sort.global());
    return keepsPartitions
        ? endsInRepartition(childOf(node))
        : node instanceof RepartitionOperation || node instanceof RebalancePartitions;
  }

  private static LogicalPlan unwrapped(LogicalPlan given) {
    LogicalPlan plan = given;
    for (String rule : UNWRAPPING) {
      plan = (LogicalPlan) Trees.call(Trees.singleton(RULES + rule), "apply", plan);
    }
    return plan;
  }
}
