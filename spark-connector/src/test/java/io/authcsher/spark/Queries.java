package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Runs one query over a protected table and over its plain twin. */
final class Queries {
  static final Map<String, String> DEFAULT = Map.of("application", "default");
  static final Map<String, String> RELEASED =
      Map.of("application", "default", "release", "records");

  private Queries() {}

  /** Stores a table, and makes its plain twin the view plain_NAME. */
  static void store(String name, Dataset<Row> data, Map<String, String> options) {
    data.coalesce(1).write().format("authcsher").options(options).save(name);
    data.createOrReplaceTempView("plain_" + name);
  }

  static List<Row> assertAgrees(String table, String sql) {
    return assertAgrees(table, sql, DEFAULT);
  }

  static List<Row> assertAgrees(String table, String sql, Map<String, String> options) {
    return assertAgrees(AuthCsher.sql(SPARK, sql, options), plain(table, sql), sql);
  }

  static Dataset<Row> plain(String table, String sql) {
    return SPARK.sql(sql.replaceAll("(?i)\\b(FROM|JOIN)\\s+" + table + "\\b", "$1 plain_" + table));
  }

  /** Checks that names, types, order and digits are Spark's, and doubles within 1e-12 of it. */
  static List<Row> assertAgrees(Dataset<Row> compiled, Dataset<Row> plain, String what) {
    Dataset<Row> opened = APPLICATION.open(compiled);
    assertThat(opened.dtypes()).as(what).isEqualTo(plain.dtypes());
    List<Row> actual = opened.collectAsList();
    List<Row> expected = plain.collectAsList();
    assertThat(actual).as(what).hasSameSizeAs(expected);
    for (int row = 0; row < actual.size(); row++) {
      for (int column = 0; column < plain.columns().length; column++) {
        assertSame(
            actual.get(row).get(column),
            expected.get(row).get(column),
            what + ": " + plain.columns()[column] + ", row " + row);
      }
    }
    return actual;
  }

  /** Runs the checks with other settings of the shared session. */
  static void withSettings(Map<String, String> settings, Runnable checks) {
    Map<String, String> before = new HashMap<>();
    settings.keySet().forEach(name -> before.put(name, SPARK.conf().get(name)));
    settings.forEach(SPARK.conf()::set);
    try {
      checks.run();
    } finally {
      before.forEach(SPARK.conf()::set);
    }
  }

  private static void assertSame(Object actual, Object expected, String what) {
    if (actual instanceof Double number
        && expected instanceof Double truth
        && Double.isFinite(truth)) {
      // Spark rounds at every step, so where the true value is zero it has only noise.
      assertThat(number).as(what).isCloseTo(truth, within(1e-12 * Math.max(1, Math.abs(truth))));
    } else {
      assertThat(actual).as(what).isEqualTo(expected);
    }
  }
}
