package io.authcsher.spark.internal.compile.importer;

import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Sides;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/** Numbers the protected tables of one plan, and tells their columns apart in messages. */
final class JoinedTables {
  private JoinedTables() {}

  /**
   * Returns the tables by side. The largest comes first, since the tasks divide its files.
   *
   * @throws Refusal if one fragment cannot read them all
   */
  static List<TableLeaf> bySide(List<TableLeaf> leaves) {
    List<ExprId> columns =
        leaves.stream().flatMap(leaf -> leaf.attributes().stream()).map(Attribute::exprId).toList();
    if (leaves.size() > Sides.MAX || Set.copyOf(columns).size() < columns.size()) {
      throw Refusal.ofQuery(
          "it joins over %s protected tables, or one read of a table with itself"
              .formatted(Sides.MAX),
          "Run a query for each, and combine their answers.");
    }
    return leaves.stream()
        .sorted(Comparator.comparingLong(leaf -> -leaf.snapshot().records()))
        .toList();
  }

  /** A name that several tables have gets the table's alias, or else its number in the plan. */
  static Function<Attribute, String> namesIn(LogicalPlan plan, List<TableLeaf> leaves) {
    Map<ExprId, String> names = new HashMap<>();
    for (TableLeaf leaf : leaves) {
      for (Attribute column : leaf.protectedAttributes()) {
        if (leaves.stream()
            .filter(other -> !other.equals(leaf))
            .flatMap(other -> other.protectedAttributes().stream())
            .anyMatch(other -> other.name().equalsIgnoreCase(column.name()))) {
          names.put(column.exprId(), aliasOf(leaf, plan, leaves) + "." + column.name());
        }
      }
    }
    return column -> names.getOrDefault(column.exprId(), column.name());
  }

  private static String aliasOf(TableLeaf leaf, LogicalPlan plan, List<TableLeaf> leaves) {
    return Trees.walk(plan)
        .filter(node -> node instanceof SubqueryAlias)
        .filter(
            node ->
                leaves.stream()
                    .allMatch(
                        each ->
                            each.equals(leaf)
                                == Trees.walk(node).anyMatch(each.plan()::fastEquals)))
        .map(node -> ((SubqueryAlias) node).alias())
        .findFirst()
        .orElse("table" + (leaves.indexOf(leaf) + 1));
  }
}
