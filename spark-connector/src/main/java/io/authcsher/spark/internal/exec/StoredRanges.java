package io.authcsher.spark.internal.exec;

import io.authcsher.lake.internal.table.encoding.ValueRange;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.input.Input;
import java.util.List;
import java.util.OptionalDouble;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;

/** Tells from the ranges in a table's log what a {@link Survey} of all its records would find. */
final class StoredRanges {
  private StoredRanges() {}

  /**
   * Returns the largest size in a column of the input's rows, if that is a stored column of exact
   * numbers. After a filter the ranges could be far too wide, and cost more than a survey does.
   */
  static OptionalDouble largest(Input.Protected input, int position) {
    LogicalPlan plan = input.records().queryExecution().optimizedPlan();
    if (input.safeguards() != null
        || !(plan instanceof Project project
            && project.child() instanceof DataSourceV2ScanRelation)) {
      return OptionalDouble.empty();
    }
    Expression value = Trees.parts(plan, "projectList", Expression.class).get(position);
    value = value instanceof Alias alias ? alias.child() : value;
    while (value instanceof Cast cast
        && isExact(cast)
        && Cast.canUpCast(cast.child().dataType(), cast.dataType())) {
      value = cast.child();
    }
    if (!(value instanceof Attribute column) || !isExact(value)) {
      return OptionalDouble.empty();
    }
    Snapshot table = input.tables().get(0);
    int id = table.schema().idOf(column.name());
    double largest = 0;
    for (DataFile file : table.files()) {
      ValueRange range = file.range(table.schema(), id).orElse(null);
      if (range == null) {
        return OptionalDouble.empty();
      }
      if (range.min() != null && range.max() != null) {
        for (String end : List.of(range.min(), range.max())) {
          largest = Math.max(largest, Math.abs(Double.parseDouble(end)));
        }
      }
    }
    return OptionalDouble.of(largest);
  }

  private static boolean isExact(Expression value) {
    return value.dataType() instanceof IntegralType || value.dataType() instanceof DecimalType;
  }
}
