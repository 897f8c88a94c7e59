package io.authcsher.spark.internal.session;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.spark.internal.catalyst.Trees;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.internal.SQLConf;

/** Reads the connector's settings from a Spark session, and runs jobs in it. */
public final class Sessions {
  private static final String PREFIX = "spark.authcsher.";
  private static final int TASKS_PER_CORE = 4;

  private Sessions() {}

  public static Settings settings(SparkSession session) {
    return settings(session.sessionState().conf(), Path.of(""), Settings.defaultFolder().toString())
        .with(S3aConf.of(session));
  }

  /** A task has its session's configuration, but not the driver's folders. */
  public static Settings settings(SQLConf conf, Path workingFolder, String defaultHome) {
    Settings settings =
        Settings.of(workingFolder.resolve(conf.getConfString(PREFIX + "home", defaultHome)));
    for (Map.Entry<String, String> given : Trees.mapOf(conf.getAllConfs()).entrySet()) {
      String key = given.getKey();
      if (key.startsWith(PREFIX) && !key.equals(PREFIX + "home")) {
        settings = settings.with(key.substring(PREFIX.length()), given.getValue());
      }
    }
    return settings;
  }

  /** Runs a job, and throws a task's failure as itself where it is one of ours. */
  public static <T> T run(Supplier<T> job) {
    try {
      return job.get();
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof AuthCsherException ours) {
          throw ours;
        }
      }
      throw e;
    }
  }

  /** Spreads items of about equal work over a few tasks for each core. */
  public static JavaRDD<String> spread(SparkSession session, List<String> items) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(session.sparkContext());
    return context.parallelize(
        items, Math.max(1, Math.min(items.size(), TASKS_PER_CORE * context.defaultParallelism())));
  }

  public static ZoneId zone(SparkSession session) {
    return DateTimeUtils.getZoneId(session.sessionState().conf().sessionLocalTimeZone());
  }

  /** Runs a step with the session as the thread's active one, where Spark and our source look. */
  public static <T> T within(SparkSession session, Supplier<T> step) {
    scala.Option<SparkSession> before = SparkSession.getActiveSession();
    SparkSession.setActiveSession(session);
    try {
      return step.get();
    } finally {
      if (before.isDefined()) {
        SparkSession.setActiveSession(before.get());
      } else {
        SparkSession.clearActiveSession();
      }
    }
  }

  /** Returns a table's records. */
  public static Dataset<Row> read(SparkSession session, String table, Map<String, String> options) {
    return within(
        session,
        () ->
            session
                .read()
                .format(Provider.CLASS_NAME)
                .options(options)
                .option("view", "records")
                .load(table));
  }

  /** Adds a rule to a session's optimiser, unless that has one of its class. */
  public static void addRule(SparkSession session, Rule<LogicalPlan> rule) {
    ExperimentalMethods hooks = session.experimental();
    synchronized (hooks) {
      List<Object> rules = Trees.parts(hooks, "extraOptimizations", Object.class);
      if (rules.stream().noneMatch(rule.getClass()::isInstance)) {
        rules.add(rule);
        Trees.set(hooks, "extraOptimizations", Trees.seqOf(rules));
      }
    }
  }
}
