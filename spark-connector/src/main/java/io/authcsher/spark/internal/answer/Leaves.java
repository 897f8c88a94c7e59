package io.authcsher.spark.internal.answer;

import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.sources.BaseRelation;
import scala.Option;

/**
 * Makes the leaves that stand for a query and its answer. One jar cannot define a node for every
 * build of Spark.
 */
final class Leaves {
  private Leaves() {}

  static LogicalPlan of(BaseRelation relation, List<Attribute> columns) {
    Object[] fields = {relation, Trees.seqOf(columns), Option.empty(), false, Option.empty()};
    int known = Math.min(fields.length, CaseClasses.fieldNames(LogicalRelation.class).size());
    return asAnalysed(CaseClasses.make(LogicalRelation.class, Arrays.copyOf(fields, known)));
  }

  /**
   * Marks the plan as analysed, since a second analysis would take a constant key for the position
   * of a column.
   */
  static LogicalPlan asAnalysed(LogicalPlan plan) {
    Trees.call(plan, "setAnalyzed");
    return plan;
  }
}
