package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aliasesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;

import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * Finds the aggregates that only drop repeated rows, as those behind DISTINCT, dropDuplicates and
 * the set operations do. With a clear key, such as an id, their groups may be single records.
 */
final class Deduplications {
  private Deduplications() {}

  /** Returns true if the plan's rows come from such an aggregate with a clear key. */
  static boolean mayGiveRecords(LogicalPlan plan) {
    if (!(plan instanceof Aggregate groups)) {
      return Trees.childrenOf(plan).size() == 1 && mayGiveRecords(childOf(plan));
    }
    Set<ExprId> protectedIds = protectedColumns(groups.child());
    return expressionsOf(groups).stream()
            .flatMap(Trees::walk)
            .allMatch(part -> !(part instanceof AggregateFunction) || part instanceof First)
        && Trees.parts(groups, "groupingExpressions", Expression.class).stream()
            .anyMatch(
                key -> !key.foldable() && Collections.disjoint(protectedIds, referencesOf(key)));
  }

  /** Returns the protected columns in and below a plan, and those that are computed from them. */
  private static Set<ExprId> protectedColumns(LogicalPlan plan) {
    Set<ExprId> columns = new HashSet<>();
    TableLeaf.of(plan).ifPresent(leaf -> columns.addAll(referencesOf(leaf.protectedAttributes())));
    Trees.childrenOf(plan).forEach(child -> columns.addAll(protectedColumns(child)));
    aliasesOf(plan)
        .forEach(
            (column, value) -> {
              if (!Collections.disjoint(columns, referencesOf(value))) {
                columns.add(column);
              }
            });
    return columns;
  }
}
