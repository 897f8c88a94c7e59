package io.authcsher.spark.internal.exec;

import io.authcsher.spark.internal.session.Sessions;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * From 4.2 on, Spark notices that a repeated task has shuffled other bytes, as ciphertexts always
 * are, and runs the later stages again. It cannot take back results that it has delivered, so it
 * aborts the last stage. A caller that has not used those yet can simply ask for them again, and
 * Spark then reuses every shuffle that is whole.
 */
final class Rollbacks {
  private static final Logger LOG = LoggerFactory.getLogger(Rollbacks.class);

  /** Spark gives any other stage this many attempts too. */
  private static final int ATTEMPTS = 4;

  private Rollbacks() {}

  /** Collects a frame, and throws a task's failure as {@link Sessions#run} does. */
  static List<InternalRow> rowsOf(Dataset<Row> frame) {
    QueryExecution query = frame.queryExecution();
    for (int attempt = 1; ; attempt++) {
      Supplier<SparkPlan> plan = attempt == 1 ? query::executedPlan : () -> lastStageOf(frame);
      try {
        // Only within an execution do tasks get their session's settings.
        return Sessions.run(
            () ->
                SQLExecution.withNewExecutionId(
                    query,
                    scala.Option.apply("collect"),
                    () -> List.of(plan.get().executeCollect())));
      } catch (Exception e) { // Scala throws checked exceptions undeclared.
        if (attempt == ATTEMPTS || !wantsRollback(e)) {
          throw e;
        }
        LOG.warn(
            "Spark lost shuffle files while it delivered a result, so the last stage runs again.");
      }
    }
  }

  /**
   * An adaptive plan remembers that its last stage failed, but the plan within that stage does not.
   */
  private static SparkPlan lastStageOf(Dataset<Row> frame) {
    SparkPlan plan = frame.queryExecution().executedPlan();
    return plan instanceof AdaptiveSparkPlanExec adaptive
            && adaptive.executedPlan() instanceof QueryStageExec stage
            && stage.getClass().getSimpleName().equals("ResultQueryStageExec")
        ? stage.plan()
        : plan;
  }

  /** Spark's exception has neither a type nor an error class of its own. */
  private static boolean wantsRollback(Exception failure) {
    return failure instanceof SparkException
        && String.valueOf(failure.getMessage()).contains("cannot rollback the ResultStage");
  }
}
