package io.authcsher.spark.internal.compile.remainder;

import io.authcsher.query.plan.Wire;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The settings of the compiling session that change what Spark's functions return. They travel with
 * a remainder, and no other setting does.
 */
record Semantics(Map<String, String> settings) {
  /**
   * The defaults of these settings differ between machines or versions of Spark, so they always
   * travel.
   */
  private static final List<String> ALWAYS =
      List.of(
          "spark.sql.ansi.enabled",
          "spark.sql.session.timeZone",
          "spark.sql.legacy.timeParserPolicy");

  private static final Pattern NAME =
      Pattern.compile(
          "spark\\.sql\\.((legacy|ansi|function|decimalOperations|json|jsonGenerator|variant|icu|chunkBase64String)\\.[\\w.]{1,100}"
              + "|session\\.timeZone|mapKeyDedupPolicy|timestampType|caseSensitive|columnNameOfCorruptRecord)");
  private static final Pattern CHOICE =
      Pattern.compile("(?i)true|false|legacy|corrected|exception|last_win|timestamp_[ln]tz");

  static Semantics of(SQLConf session) {
    Map<String, String> settings = new TreeMap<>(Trees.mapOf(session.getAllConfs()));
    ALWAYS.forEach(name -> settings.put(name, session.getConfString(name)));
    settings.entrySet().removeIf(setting -> !isAdmitted(setting.getKey(), setting.getValue()));
    return new Semantics(new HashMap<>(settings));
  }

  static Semantics read(Wire.In in) {
    Map<String, String> settings = new HashMap<>();
    for (int left = in.length(); left > 0; left--) {
      String name = in.text();
      String value = in.text();
      Wire.require(isAdmitted(name, value));
      settings.put(name, value);
    }
    return new Semantics(settings);
  }

  void write(Wire.Out out) {
    out.list(
        new TreeMap<>(settings).entrySet(),
        setting -> {
          out.text(setting.getKey());
          out.text(setting.getValue());
        });
  }

  /** Puts them in the place of a session's own. */
  void applyTo(SQLConf session) {
    Trees.mapOf(session.getAllConfs())
        .forEach(
            (name, value) -> {
              if (isAdmitted(name, value)) {
                session.unsetConf(name);
              }
            });
    settings.forEach(session::setConfString);
  }

  /**
   * Runs a step under these settings alone, so that a node's defaults are the same for both
   * parties.
   */
  <T> T within(Supplier<T> step) {
    SQLConf alone = new SQLConf();
    applyTo(alone);
    return SQLConf.withExistingConf(alone, step::get);
  }

  private static boolean isAdmitted(String name, String value) {
    return NAME.matcher(name).matches()
        && ((name.endsWith(".session.timeZone") || name.endsWith(".columnNameOfCorruptRecord"))
            ? Admitted.isInert(value)
            : CHOICE.matcher(value).matches());
  }
}
