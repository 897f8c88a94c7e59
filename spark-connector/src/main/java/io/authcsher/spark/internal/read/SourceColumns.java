package io.authcsher.spark.internal.read;

import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Finds what its table says about a frame's first column, under whichever name. It runs no job. */
public final class SourceColumns {
  private SourceColumns() {}

  /** Returns none unless the column is protected. */
  public static List<String> categoriesOf(Dataset<Row> frame) {
    return describe(frame).stream()
        .flatMap(column -> column.categories().stream())
        .map(category -> String.valueOf(category.value()))
        .toList();
  }

  public static boolean hidesNulls(Dataset<Row> frame) {
    return describe(frame).filter(Protected::nullable).isPresent();
  }

  private static Optional<Protected> describe(Dataset<Row> frame) {
    LogicalPlan plan = frame.queryExecution().analyzed();
    Map<ExprId, ExprId> renamed = new HashMap<>();
    for (LogicalPlan node : Plans.nodesOf(plan).toList()) {
      for (Expression part : Trees.parts(node, "expressions", Expression.class)) {
        if (part instanceof Alias alias && alias.child() instanceof Attribute before) {
          renamed.put(alias.exprId(), before.exprId());
        }
      }
    }
    ExprId source = sourceOf(Trees.parts(plan, "output", Attribute.class).get(0).exprId(), renamed);
    return Plans.nodesOf(plan)
        .flatMap(node -> TableLeaf.of(node).stream())
        .flatMap(
            leaf ->
                leaf.protectedAttributes().stream()
                    .filter(column -> column.exprId().equals(source))
                    .map(leaf::describe))
        .findFirst();
  }

  /**
   * Follows a column back through its aliases. Each is removed once used, since an alias may keep
   * the id of its child.
   */
  private static ExprId sourceOf(ExprId column, Map<ExprId, ExprId> renamed) {
    ExprId before = renamed.remove(column);
    return before == null ? column : sourceOf(before, renamed);
  }
}
