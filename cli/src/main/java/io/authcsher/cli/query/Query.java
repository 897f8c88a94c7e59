package io.authcsher.cli.query;

import static java.util.Objects.requireNonNull;

import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.ProgressBar;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.result.Received;
import io.authcsher.query.split.Release;
import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import io.authcsher.spark.internal.exec.ResultFrames;
import io.authcsher.spark.internal.exec.RowResults;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description = "Run Spark SQL over tables' records, and print the verified answer.",
    footer = {
      "%nExamples:",
      "  authcsher query \"SELECT vendor, avg(tip) FROM trips GROUP BY vendor\"",
      "  authcsher query \"SELECT sum(tip) FROM trips\" --format csv",
      "  authcsher query \"SELECT stddev(tip) FROM trips\" --explain",
      "  authcsher query \"SELECT count(tip) FROM trips\" --export out; authcsher open out"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public final class Query extends Subcommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "SQL",
      description = "A table is a name in the home's lake, or a path in backticks.")
  private String sql;

  @Option(names = "--exact", hidden = true)
  @SuppressWarnings("UnusedVariable") // Every query is exact, and scripts may still pass the flag.
  private boolean exact;

  @Option(
      names = "--explain",
      description = "Print what keeper, consumer and application would learn, and run nothing.")
  private boolean explain;

  @Option(
      names = "--release",
      paramLabel = "WHAT",
      description =
          "With 'groups' or 'records', an export may show the application those that the query"
              + " leaves out. Default: selected.")
  private Release release = Release.SELECTED;

  @Option(
      names = "--export",
      paramLabel = "DIR",
      description =
          "Leave the result there for 'authcsher open', as a consumer that cannot decrypt.")
  private @Nullable String export;

  @Mixin private final PrivacyOptions privacy = new PrivacyOptions();
  @Mixin private final Lookups lookups = new Lookups();
  @Mixin private final AnswerOptions answer = new AnswerOptions();
  @Mixin private final HomeOption home = new HomeOption();

  @Override
  public Integer call() throws IOException {
    if (explain) {
      try (SparkSession spark = startSession()) {
        out().println(AuthCsher.explain(spark, sql, options()));
      }
      return 0;
    }
    Wiring wiring = home.wiring();
    String application = wiring.tableReader().application(answer.application);
    Opener opener = export == null ? wiring.opener(application) : null;
    Map<String, String> options = options();
    options.put("application", application);
    Received result;
    try (ProgressBar progress = new ProgressBar(err(), "Computing");
        SparkSession spark = startSession()) {
      progress.following(spark);
      Dataset<Row> job = AuthCsher.sql(spark, sql, options);
      if (opener == null) {
        Application.named(application).export(job, requireNonNull(export));
        return 0;
      }
      result = ResultFrames.isSigned(job) ? ResultFrames.toOpenHere(job) : RowResults.collect(job);
    }
    answer.print(result, opener, out(), err(), origin -> {});
    return 0;
  }

  private Map<String, String> options() {
    Map<String, String> options = privacy.toMap();
    options.put("release", release.name());
    return options;
  }

  private SparkSession startSession() {
    SparkSession spark = LocalSession.start(home.settings());
    try {
      lookups.register(spark, sql, err());
      return spark;
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      spark.stop();
      throw e;
    }
  }
}
