package io.authcsher.spark.internal;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.internal.SQLConf;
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

  /** Spark gives any other stage as many. */
  private static final int ATTEMPTS = 4;

  private Rollbacks() {}

  /** Collects a frame, and throws a task's failure as {@link Sessions#run} does. */
  static List<Row> rowsOf(Dataset<Row> frame) {
    return collect(
        frame::collectAsList,
        () -> {
          scala.Function1<Object, Object> convert =
              CatalystTypeConverters.createToScalaConverter(frame.schema());
          return Arrays.stream(lastStageOf(frame).executeCollect())
              .map(row -> (Row) convert.apply(row))
              .toList();
        },
        frame);
  }

  static InternalRow[] internalRowsOf(Dataset<Row> frame) {
    return collect(
        () -> frame.queryExecution().executedPlan().executeCollect(),
        () -> lastStageOf(frame).executeCollect(),
        frame);
  }

  private static <T> T collect(Supplier<T> first, Supplier<T> again, Dataset<Row> frame) {
    SQLConf settings = frame.sparkSession().sessionState().conf();
    for (int attempt = 1; ; attempt++) {
      try {
        return Sessions.run(
            attempt == 1 ? first : () -> SQLConf.withExistingConf(settings, again::get));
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
