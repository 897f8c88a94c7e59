package io.authcsher.spark.internal.compile.remainder;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.text.Text;
import io.authcsher.query.lower.Failing;
import io.authcsher.query.plan.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkThrowable;

/** Words a query's failures for the user. Spark's own messages can quote an opened value. */
public final class Failures {
  private static final Pattern ERROR_CLASS = Pattern.compile("\\[([A-Z_.]+)]");
  private static final int MAX_MESSAGE = 2000;

  private Failures() {}

  public static InvalidInputException forUser(Refusal refusal) {
    return new InvalidInputException(
        Text.printable(String.valueOf(refusal.getMessage()), MAX_MESSAGE));
  }

  /** Passes on only the name of the error that an expression gave. */
  static InvalidInputException ofExpression(Throwable failure) {
    if (isDeferred(failure)) {
      return new InvalidInputException(Failing.MESSAGE);
    }
    return new InvalidInputException(
        "The query fails on its opened values with %s, as it would in plain Spark. Use try_divide, try_cast or a wider type, or rule such values out with CASE or FILTER."
            .formatted(nameOf(failure)));
  }

  /** Does the same for a job, which can also fail for reasons that are not the query's. */
  static AuthCsherException ofJob(Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (isDeferred(cause)
          || (cause instanceof SparkThrowable && cause instanceof RuntimeException)) {
        return ofExpression(cause);
      }
    }
    return new AuthCsherException(
        "The application's Spark failed with %s while it ran the rest of the query. Its log has the details."
            .formatted(nameOfRoot(failure)));
  }

  static String nameOfRoot(Throwable failure) {
    return failure.getCause() == null ? nameOf(failure) : nameOfRoot(failure.getCause());
  }

  /** Returns true if the application raised a failure that the consumer had put off. */
  private static boolean isDeferred(Throwable failure) {
    return String.valueOf(failure.getMessage()).contains(Failing.MESSAGE);
  }

  /** Returns the name of one of Spark's errors, or else of the class. */
  private static String nameOf(Throwable failure) {
    Matcher name = ERROR_CLASS.matcher(String.valueOf(failure.getMessage()));
    return name.lookingAt() ? name.group(1) : failure.getClass().getSimpleName();
  }
}
