package io.authcsher.spark.internal.catalyst;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.store.Location;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells which part of Spark is calling. Spark asks a source or a catalog the same questions for
 * different purposes, and says nothing of which.
 */
public final class CallStack {
  private static final Pattern GO_BETWEEN =
      Pattern.compile(
          "(io\\.authcsher\\.spark\\.|scala\\.).*|.*\\.(DataSourceV2Utils|TableCatalog)\\$?");
  private static final String WRITER = "DataFrameWriter";

  private CallStack() {}

  public static boolean isWriter() {
    return nearest().equals(WRITER);
  }

  public static boolean isSessionCatalog() {
    return nearest().equals("V2SessionCatalog");
  }

  public static boolean isReader() {
    return Set.of("DataFrameReader", "ResolveDataSource").contains(nearest());
  }

  /** Returns true anywhere below a method of one of Spark's classes. */
  public static boolean isWithin(String simpleName, String method) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        classOf(frame).equals(simpleName) && frame.getMethodName().equals(method)));
  }

  /** An older kind of {@code saveAsTable} looks at a table, drops it, and only then writes. */
  public static void requireNoDropBeforeWrite(Location table) {
    String looker =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .dropWhile(frame -> !isTableLookup(frame))
                        .dropWhile(CallStack::isTableLookup)
                        .findFirst()
                        .map(CallStack::classOf)
                        .orElse(""));
    if (looker.equals(WRITER) || looker.equals("SaveAsV1TableCommand")) {
      throw new InvalidInputException(
          "Spark would drop table %s before it writes the new one, so nothing was changed. Write with format(\"authcsher\") and the catalog io.authcsher.spark.AuthCsherCatalog, or use INSERT OVERWRITE."
              .formatted(quote(table)));
    }
  }

  private static boolean isTableLookup(StackWalker.StackFrame frame) {
    return classOf(frame).equals("SparkSession") && frame.getMethodName().equals("table");
  }

  private static String nearest() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .filter(frame -> !GO_BETWEEN.matcher(frame.getClassName()).matches())
                    .findFirst()
                    .map(CallStack::classOf)
                    .orElse(""));
  }

  /** Scala's lambdas and partial functions count as the class that they are written in. */
  private static String classOf(StackWalker.StackFrame frame) {
    String name = frame.getClassName();
    return name.substring(name.lastIndexOf('.') + 1).replaceFirst("\\$.*", "");
  }
}
