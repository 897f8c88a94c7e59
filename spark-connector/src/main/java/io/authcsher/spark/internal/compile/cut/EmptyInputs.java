package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/**
 * Drops the inputs of a union that a test of constants rules out, as when a query tags each input
 * and then selects one tag. Each would cost a pass over no records.
 */
final class EmptyInputs {
  private EmptyInputs() {}

  static LogicalPlan dropped(LogicalPlan node) {
    if (!(node instanceof Union)) {
      return node;
    }
    List<LogicalPlan> kept =
        Trees.childrenOf(node).stream().filter(input -> !isEmpty(input)).toList();
    return kept.isEmpty() || kept.size() == Trees.childrenOf(node).size()
        ? node
        : Nodes.renamed(Nodes.union(kept), outputOf(node));
  }

  private static boolean isEmpty(LogicalPlan node) {
    List<LogicalPlan> children = Trees.childrenOf(node);
    if (node instanceof Union) {
      return children.stream().allMatch(EmptyInputs::isEmpty);
    }
    if (node instanceof Aggregate groups) {
      return !Trees.parts(groups, "groupingExpressions", Expression.class).isEmpty()
          && isEmpty(groups.child());
    }
    return (node instanceof Filter
            && Nodes.conditionsOf(node).stream().anyMatch(EmptyInputs::neverHolds))
        || IntStream.range(0, children.size())
            .anyMatch(at -> Reorderings.passesOn(node, at) && isEmpty(children.get(at)));
  }

  /** Only literals count, since any other constant could fail. */
  private static boolean neverHolds(Expression test) {
    return test instanceof EqualTo
        && Trees.childrenOf(test).stream().allMatch(Literal.class::isInstance)
        && !Boolean.TRUE.equals(test.eval(null));
  }
}
