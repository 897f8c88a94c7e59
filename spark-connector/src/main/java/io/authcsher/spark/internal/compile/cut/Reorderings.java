package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;
import static io.authcsher.spark.internal.catalyst.Nodes.aliasesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.attributeOf;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.substituted;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.ProtectedUse;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/** Moves steps that the consumer can run below steps that it cannot. */
record Reorderings(Skeletons skeletons) {
  /** Moves a semi-join or an anti-join of clear values as far down as it goes. */
  LogicalPlan sunk(LogicalPlan node) {
    if (!(node instanceof Join test)
        || !(test.joinType() instanceof LeftSemi$ || test.joinType() instanceof LeftAnti$)) {
      return node;
    }
    Set<ExprId> used = referencesOf(expressionsOf(test));
    if (expressionsOf(test).stream().anyMatch(Nodes::hasSubquery)
        || ProtectedUse.isIn(Demand.narrowed(test.right(), used))) {
      return node;
    }
    used.removeAll(idsOf(test.right()));
    return sunk(test, used, test.left());
  }

  private LogicalPlan sunk(Join test, Set<ExprId> used, LogicalPlan node) {
    LogicalPlan[] children = Trees.childrenOf(node).toArray(LogicalPlan[]::new);
    for (int at = 0; at < children.length; at++) {
      if (passesOn(node, at)
          && skeletons.clearColumns(children[at]).containsAll(used)
          && Collections.disjoint(idsOf(children[at]), idsOf(test.right()))) {
        children[at] = sunk(test, used, children[at]);
        return withChildren(node, children);
      }
    }
    return withChildren(test, node, test.right());
  }

  /** Returns true if dropping a row of the child drops just the node's rows that come from it. */
  static boolean passesOn(LogicalPlan node, int child) {
    if (node instanceof Join pair) {
      JoinType type = pair.joinType();
      return type instanceof InnerLike
          || (!(type instanceof FullOuter$) && (child == 1) == (type instanceof RightOuter$));
    }
    return node instanceof Filter || node instanceof Project;
  }

  /** Returns the same rows with the projections above the sorts and limits, if there are any. */
  static Optional<Project> lifted(LogicalPlan node) {
    if (!(node instanceof Project
        || node instanceof Sort
        || node instanceof GlobalLimit
        || node instanceof LocalLimit
        || node instanceof Offset)) {
      return Optional.empty();
    }
    Project below = lifted(childOf(node)).orElse(null);
    if (below == null) {
      return node instanceof Project own ? Optional.of(own) : Optional.empty();
    }
    Map<ExprId, Expression> aliases = aliasesOf(below);
    if (node instanceof Project) {
      return Optional.of(
          project(
              expressionsOf(node).stream()
                  .map(
                      output ->
                          aliasAs(
                              substituted(
                                  output instanceof Alias named ? named.child() : output, aliases),
                              attributeOf(output)))
                  .toList(),
              below.child()));
    }
    LogicalPlan step =
        (LogicalPlan) node.mapExpressions(expression -> substituted(expression, aliases));
    return Optional.of(project(expressionsOf(below), withChildren(step, below.child())));
  }
}
