package io.authcsher.spark.internal.answer;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.internal.compile.QueryCompiler;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import io.authcsher.spark.internal.read.TableReads;
import io.authcsher.spark.internal.session.Sessions;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * The session that asks a query, and the application that opens its answer.
 *
 * @param application null if neither a read nor a setting names one
 */
record LocalAsker(
    SparkSession session,
    @Nullable String application,
    BiFunction<String, Dataset<Row>, Dataset<Row>> opener) {
  static LocalAsker of(
      SparkSession session,
      LogicalPlan query,
      BiFunction<String, Dataset<Row>, Dataset<Row>> opener) {
    List<String> named =
        TableReads.viewsOf(query).stream()
            .flatMap(view -> Stream.ofNullable(view.options().application()))
            .distinct()
            .toList();
    if (named.size() > 1) {
      throw new InvalidInputException(
          "The query's reads name the applications %s. Give all of them the same option 'application'."
              .formatted(quoteAll(named)));
    }
    return new LocalAsker(
        session,
        named.isEmpty()
            ? Kernel.of(Sessions.settings(session)).setting("application")
            : named.get(0),
        opener);
  }

  /** Runs the query, and returns its rows once every seal is accepted. */
  Dataset<Row> open(Dataset<Row> query, CutQuery cut) {
    Kernel kernel = Kernel.of(Sessions.settings(session));
    String name = applicationIn(kernel);
    if (!session.sparkContext().isLocal() && !kernel.applicationOwnsExecutors()) {
      throw new InvalidInputException(
          "This session's executors would see the opened answer. If they may see what the"
              + " application does, set spark.authcsher.executors to 'application'. Otherwise"
              + " export the result of AuthCsher.sql, and open it in the application's own"
              + " session.");
    }
    return Sessions.within(
        session,
        () ->
            opener.apply(name, new QueryCompiler(Map.of("application", name)).compile(query, cut)));
  }

  /** Returns true if the application could be given those columns of the table now. */
  boolean mayRead(Snapshot table, List<Integer> columns) {
    Kernel kernel = Kernel.of(Sessions.settings(session));
    try {
      return kernel
          .recipient(applicationIn(kernel))
          .mayRead(new TableRead(table, table.files(), columns));
    } catch (InvalidInputException | DeniedException reportedWhenItRuns) {
      return false;
    }
  }

  private String applicationIn(Kernel kernel) {
    List<String> here = kernel.applicationNames();
    if (here.isEmpty()) {
      throw new InvalidInputException(
          "The query uses protected columns, and the home %s has no application's keys to open its answer. Ask it where those keys are, or export the result of AuthCsher.sql to the application."
              .formatted(quote(kernel.homeFolder())));
    }
    if (application == null && here.size() > 1 && !here.contains(Kernel.DEFAULT_APPLICATION)) {
      throw new InvalidInputException(
          "The home has the applications %s. Set spark.authcsher.application to the one that asks."
              .formatted(quoteAll(here)));
    }
    return kernel.applicationName(application);
  }
}
