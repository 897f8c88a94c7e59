package io.authcsher.spark.internal.catalyst;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Finds the categories of a frame's column in the table that it comes from. It runs no job. */
public final class DeclaredCategories {
  private DeclaredCategories() {}

  /** Returns none unless the frame's first column is a protected one, under whichever name. */
  public static List<String> of(Dataset<Row> frame) {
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
        .limit(1)
        .flatMap(column -> column.categories().stream())
        .map(category -> String.valueOf(category.value()))
        .toList();
  }

  /** Each step is used up, since an alias may keep the id of its child. */
  private static ExprId sourceOf(ExprId column, Map<ExprId, ExprId> renamed) {
    ExprId before = renamed.remove(column);
    return before == null ? column : sourceOf(before, renamed);
  }
}
