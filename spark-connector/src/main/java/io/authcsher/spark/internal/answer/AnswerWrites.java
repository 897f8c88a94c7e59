package io.authcsher.spark.internal.answer;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.spark.internal.catalyst.CallStack;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.session.Sessions;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RowLevelWrite;

/**
 * Keeps answers out of storage, unless the user allows that. Our own tables count too, since they
 * have clear columns and grants of their own.
 */
final class AnswerWrites {
  private AnswerWrites() {}

  /**
   * Returns the rows that a command stores. All of Spark's writes keep them in a field of one name.
   * A view stores no rows, and a change of records reads them as their producer.
   */
  static Optional<LogicalPlan> queryOf(LogicalPlan node) {
    if (!(node instanceof Command)
        || node instanceof RowLevelWrite
        || node.nodeName().contains("View")) {
      return Optional.empty();
    }
    int field = CaseClasses.fieldNames(node.getClass()).indexOf("query");
    return field >= 0 && node.productElement(field) instanceof LogicalPlan query
        ? Optional.of(query)
        : Optional.empty();
  }

  /**
   * Some callers store the rows of a query that no command shows, as ANALYZE TABLE does with a
   * column's extremes.
   */
  static void requireNoStoringCaller(SparkSession session) {
    boolean inCommand =
        CallStack.isWithin("ExecutedCommandExec", "sideEffectResult")
            && !CallStack.isWithin("ExplainCommand", "run")
            && !CallStack.isWithin("CacheManager", "recacheByCondition");
    if (inCommand
        || (CallStack.isWithin("Dataset", "checkpoint")
            && !CallStack.isWithin("Dataset", "localCheckpoint"))) {
      requireAllowed(session);
    }
  }

  static void requireAllowed(SparkSession session) {
    if (Kernel.of(Sessions.settings(session))
        .settings()
        .choice("storeAnswers", List.of("refuse", "allow"))
        .equals("refuse")) {
      throw new InvalidInputException(
          "This would store what was opened from protected columns. To keep a result encrypted,"
              + " write the frame of AuthCsher.sql or AuthCsher.compile. To store the opened rows,"
              + " set spark.authcsher.storeAnswers to 'allow'.");
    }
  }
}
