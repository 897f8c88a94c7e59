package io.authcsher.spark.internal.catalog;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.RewriteDeleteFromTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.plans.logical.DeleteFromTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ReplaceData;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * Lets a DELETE reach a table with a CHAR column. Spark pads such a column in a projection above
 * the table, and then no longer finds a table to delete from. Our text is padded when it is stored,
 * so the projection can go.
 */
final class PaddedDeletes {
  private PaddedDeletes() {}

  /**
   * Takes a DELETE that Spark has optimised, since a session without the extensions shows it to us
   * no earlier. Spark has padded the constants in its condition by then.
   */
  static LogicalPlan planned(SparkSession session, DeleteFromTable delete) {
    LogicalPlan target = delete.table();
    boolean padded = false;
    while (target instanceof Project step) {
      padded |=
          Nodes.expressionsOf(step).stream()
              .flatMap(Trees::walk)
              .anyMatch(PaddedDeletes::isPadding);
      target = step.child();
    }
    return padded
            && target instanceof DataSourceV2ScanRelation scan
            && scan.relation().table() instanceof NamedTable
        ? planned(session, scan.relation(), onStored(delete.condition(), delete.table()))
        : delete;
  }

  /**
   * Later versions of Spark pad after they have rewritten the DELETE. Its condition then refers to
   * the padded columns, which the search for matching files does not have.
   */
  static LogicalPlan planned(SparkSession session, ReplaceData change) {
    if (!(change.originalTable() instanceof DataSourceV2Relation table
        && table.table() instanceof NamedTable
        && change.operation().command() == RowLevelOperation.Command.DELETE)) {
      return change;
    }
    Expression condition = onStored(change.condition(), change.query());
    return condition.fastEquals(change.condition()) ? change : planned(session, table, condition);
  }

  /**
   * Returns the condition in terms of the table's own columns. Besides the padding, the projections
   * hold what the condition uses twice, as BETWEEN does.
   */
  private static Expression onStored(Expression given, LogicalPlan rows) {
    Expression condition = given;
    for (LogicalPlan step : Trees.walk(rows).filter(Project.class::isInstance).toList()) {
      // A subquery's own columns are not among the references, and must stay.
      List<ExprId> used =
          Trees.parts(condition, "references", Attribute.class).stream()
              .map(Attribute::exprId)
              .toList();
      Map<ExprId, Expression> definitions = Nodes.aliasesOf(step);
      definitions.keySet().retainAll(used);
      definitions.replaceAll((column, value) -> unpadded(value));
      condition = Nodes.substituted(condition, definitions);
    }
    return condition;
  }

  private static Expression unpadded(Expression value) {
    return value.transformUp(
        Trees.rule(part -> isPadding(part) ? Trees.childrenOf(part).get(0) : part));
  }

  private static LogicalPlan planned(
      SparkSession session, DataSourceV2Relation table, Expression condition) {
    return session
        .sessionState()
        .optimizer()
        .execute(RewriteDeleteFromTable.apply(new DeleteFromTable(table, condition)));
  }

  private static boolean isPadding(Expression part) {
    return part instanceof StaticInvoke call
        && call.functionName().equals("readSidePadding")
        && Trees.childrenOf(part).get(0) instanceof Attribute;
  }
}
