package io.authcsher.spark.internal.compile.importer;

import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;

/**
 * Finds the ruled tables whose records a plan's aggregate counts. Each must be a side of the
 * fragment even if only its clear columns are used, so that its rule reaches those counts too.
 */
final class RuledLeaves {
  private RuledLeaves() {}

  static Stream<TableLeaf> of(LogicalPlan node, Rules rules) {
    if (node instanceof Aggregate aggregate) {
      return counted(aggregate.child()).filter(leaf -> !rules.of(leaf.snapshot()).isEmpty());
    }
    return keepsRows(node)
            || node instanceof GlobalLimit
            || node instanceof LocalLimit
            || node instanceof Offset
        ? of(Nodes.childOf(node), rules)
        : Stream.empty();
  }

  private static Stream<TableLeaf> counted(LogicalPlan node) {
    if (node instanceof Join join) {
      boolean onlyTests =
          join.joinType() instanceof LeftSemi$ || join.joinType() instanceof LeftAnti$;
      return Stream.concat(
          counted(join.left()), onlyTests ? Stream.empty() : counted(join.right()));
    }
    return keepsRows(node) ? counted(Nodes.childOf(node)) : TableLeaf.of(node).stream();
  }

  private static boolean keepsRows(LogicalPlan node) {
    return node instanceof Project
        || node instanceof Filter
        || node instanceof Sort
        || node instanceof SubqueryAlias
        || node instanceof View
        || node instanceof ResolvedHint
        || node instanceof Repartition;
  }
}
