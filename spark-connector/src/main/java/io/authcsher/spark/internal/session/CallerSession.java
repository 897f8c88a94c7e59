package io.authcsher.spark.internal.session;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;

/**
 * Finds out what the session that calls a source has set. Spark 3.5's readers, and every stream's
 * writer, leave another session active, and tell a source only those of their own session's
 * settings that match a pattern.
 */
public final class CallerSession {
  // Every session has this setting, so it shows that Spark has passed any.
  private static final String ALWAYS = "spark.app.id";
  // The keys for S3 are left out, since options can reach plans and logs.
  private static final String PASSED =
      "spark\\.(?:app\\.id|authcsher\\..+|sql\\.(?:session\\.timeZone|ansi\\.enabled|caseSensitive))"
          + "|(?:spark\\.hadoop\\.)?fs\\.s3a\\.(?:bucket\\..+\\.)?(?:endpoint|endpoint\\.region|path\\.style\\.access|connection\\.ssl\\.enabled)";

  /** Spark puts this into a regular expression as it is, and passes on that one's first group. */
  public static final String KEY_PREFIX = "none$|(" + PASSED + ")|none";

  private CallerSession() {}

  /** Takes those settings out of the options, and returns a session that has them. */
  public static SparkSession takenFrom(Map<String, String> options) {
    Map<String, String> passed = passedOf(options);
    options.keySet().removeIf(name -> name.matches(PASSED));
    SparkSession active = SparkSession.active();
    Map<String, String> own = passedOf(Trees.mapOf(active.conf().getAll()));
    if (!passed.containsKey(ALWAYS) || passed.equals(own)) {
      return active;
    }
    SparkSession alike = active.newSession();
    passedOf(Trees.mapOf(alike.conf().getAll())).keySet().stream()
        .filter(name -> !passed.containsKey(name))
        .forEach(alike.conf()::unset);
    passed.forEach(alike.sessionState().conf()::setConfString);
    return alike;
  }

  private static Map<String, String> passedOf(Map<String, String> all) {
    Map<String, String> passed = new TreeMap<>(all);
    passed.keySet().removeIf(name -> !name.matches(PASSED));
    return passed;
  }
}
