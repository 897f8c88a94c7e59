package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;
import static io.authcsher.spark.internal.catalyst.Nodes.attributeOf;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** Takes ROLLUP, CUBE and GROUPING SETS apart. Spark writes them as copies of each input row. */
final class Rollups {
  private Rollups() {}

  /** Returns aggregates whose rows together are those of the given one. It may be the only one. */
  static List<LogicalPlan> setsOf(Aggregate groups) {
    LogicalPlan below = groups.child();
    while (below instanceof Project || below instanceof Filter) {
      below = childOf(below);
    }
    if (!(below instanceof Expand copies)) {
      return List.of(groups);
    }
    List<Attribute> columns = outputOf(copies);
    List<List<Expression>> sets = projectionsOf(copies);
    Set<ExprId> keys =
        Trees.parts(groups, "groupingExpressions", Expression.class).stream()
            .filter(Attribute.class::isInstance)
            .map(key -> attributeOf(key).exprId())
            .collect(Collectors.toSet());
    List<Integer> labels =
        IntStream.range(0, columns.size())
            .filter(
                at ->
                    keys.contains(columns.get(at).exprId())
                        && sets.stream().allMatch(set -> set.get(at) instanceof Literal))
            .boxed()
            .toList();
    // Unless constant keys tell the copies apart, a group may hold rows of several.
    if (sets.stream().map(set -> labels.stream().map(set::get).toList()).distinct().count()
        < sets.size()) {
      return List.of(groups);
    }
    return sets.stream()
        .map(
            set ->
                replaced(
                    groups,
                    project(
                        IntStream.range(0, columns.size())
                            .mapToObj(at -> aliasAs(set.get(at), columns.get(at)))
                            .toList(),
                        copies.child())))
        .toList();
  }

  static List<List<Expression>> projectionsOf(Expand copies) {
    return Trees.parts(copies, "projections", Object.class).stream()
        .map(set -> Trees.parts(set, "toList", Expression.class))
        .toList();
  }

  private static LogicalPlan replaced(LogicalPlan node, LogicalPlan copy) {
    return node instanceof Expand ? copy : withChildren(node, replaced(childOf(node), copy));
  }
}
