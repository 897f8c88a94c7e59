package io.authcsher.spark.internal.answer;

import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;

import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.TableLeaf;
import io.authcsher.spark.internal.session.Sessions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;

/**
 * Decides when a cached answer serves another query. Spark cannot see into a question, so it never
 * refreshes one.
 */
final class CacheKeys {
  private CacheKeys() {}

  /** Returns a value that is equal for queries that have the same answer, and may both have it. */
  static Object of(LocalAsker asker, LogicalPlan query) {
    LogicalPlan plan = Trees.withoutCtes(query);
    if (!asker.session().sharedState().cacheManager().isEmpty() && !isGranted(asker, plan)) {
      return new Object();
    }
    return List.of(
        TableLeaf.identityOf(plan),
        Plans.nodesOf(plan)
            .filter(node -> Trees.childrenOf(node).isEmpty())
            .map(CacheKeys::stateOf)
            .toList(),
        // The sessions of a server share one cache, and may act for different applications.
        Sessions.settings(asker.session()).folder(),
        Optional.ofNullable(asker.application()));
  }

  /** A cached answer must not outlive a grant. */
  private static boolean isGranted(LocalAsker asker, LogicalPlan plan) {
    Set<ExprId> named = idsOf(plan);
    Plans.nodesOf(plan).forEach(node -> named.addAll(Sinking.neededBy(node, Set.of())));
    Trees.parts(plan, "subqueriesAll", LogicalPlan.class)
        .forEach(subquery -> named.addAll(idsOf(subquery)));
    return Plans.nodesOf(plan)
        .flatMap(node -> TableLeaf.of(node).stream())
        .allMatch(
            leaf ->
                asker.mayRead(
                    leaf.snapshot(),
                    leaf.protectedAttributes().stream()
                        .filter(column -> named.contains(column.exprId()))
                        .map(column -> leaf.snapshot().schema().idOf(column.name()))
                        .toList()));
  }

  /**
   * Returns what changes with a leaf's rows beyond its plan. If that is unknown, no other query has
   * the same.
   */
  private static Object stateOf(LogicalPlan leaf) {
    if (TableLeaf.sourceOf(leaf) instanceof HadoopFsRelation table
        && table.location() instanceof PartitioningAwareFileIndex listed) {
      return Trees.parts(listed, "allFiles", FileStatus.class).stream()
          .map(file -> List.of(file.getPath(), file.getLen(), file.getModificationTime()))
          .collect(Collectors.toSet());
    }
    boolean fixed =
        leaf instanceof LocalRelation
            || leaf instanceof Range
            || leaf instanceof OneRowRelation
            || leaf instanceof LogicalRDD
            || TableLeaf.of(leaf).isPresent();
    return fixed ? List.of() : new Object();
  }
}
