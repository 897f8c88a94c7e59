package io.authcsher.spark.internal.exec;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;

/** Finds the columns of an input's rows whose ranges a table's log knows. */
final class StoredColumns {
  private StoredColumns() {}

  /**
   * Returns the name of the stored column of exact numbers that the rows have at a position. After
   * a filter there is none, since its ranges could be far too wide, and cost more than a survey
   * does.
   */
  static Optional<String> nameAt(Dataset<Row> rows, int position) {
    LogicalPlan plan = rows.queryExecution().optimizedPlan();
    if (!(plan instanceof Project project && project.child() instanceof DataSourceV2ScanRelation)) {
      return Optional.empty();
    }
    Expression value = Trees.parts(plan, "projectList", Expression.class).get(position);
    value = value instanceof Alias alias ? alias.child() : value;
    while (value instanceof Cast cast
        && isExact(cast)
        && Cast.canUpCast(cast.child().dataType(), cast.dataType())) {
      value = cast.child();
    }
    return value instanceof Attribute column && isExact(value)
        ? Optional.of(column.name())
        : Optional.empty();
  }

  private static boolean isExact(Expression value) {
    return value.dataType() instanceof IntegralType || value.dataType() instanceof DecimalType;
  }
}
