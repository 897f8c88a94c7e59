package io.authcsher.spark.internal;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.spark.internal.catalyst.StableRepartition;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** What the connector takes from a Spark session. */
public final class Sessions {
  private static final String PREFIX = "spark.authcsher.";
  private static final int TASKS_PER_CORE = 4;

  private Sessions() {}

  public static Settings settings(SparkSession session) {
    Settings settings =
        Settings.of(
            Path.of(session.conf().get(PREFIX + "home", Settings.defaultFolder().toString())));
    scala.collection.Iterator<String> keys = session.conf().getAll().keysIterator();
    while (keys.hasNext()) {
      String key = keys.next();
      if (key.startsWith(PREFIX) && !key.equals(PREFIX + "home")) {
        settings = settings.with(key.substring(PREFIX.length()), session.conf().get(key));
      }
    }
    return settings.with(S3aConf.of(session));
  }

  /** Runs a job, and throws a task's failure as itself where it is one of ours. */
  public static <T> T run(Supplier<T> job) {
    try {
      return job.get();
    } catch (Exception e) { // Scala throws checked exceptions undeclared
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof AuthCsherException ours) {
          throw ours;
        }
      }
      throw e;
    }
  }

  /** Items of about equal work, in a few tasks for each core. */
  static JavaRDD<String> spread(SparkSession session, List<String> items) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(session.sparkContext());
    return context.parallelize(
        items, Math.max(1, Math.min(items.size(), TASKS_PER_CORE * context.defaultParallelism())));
  }

  /** Every read of ciphertexts starts here, so this also makes their shuffles repeatable. */
  public static void requireSealStore(SparkSession session, Wiring wiring) {
    StableRepartition.addTo(session);
    if (!session.sparkContext().isLocal() && wiring.config().get("seals") == null) {
      throw new InvalidInputException(
          "On a cluster, executors need a shared place for their seals. Set spark.authcsher.seals"
              + " to an S3 prefix or a shared folder.");
    }
  }
}
