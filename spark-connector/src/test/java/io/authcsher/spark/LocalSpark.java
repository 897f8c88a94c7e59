package io.authcsher.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.lake.Home;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One local session and one home for all tests. */
public final class LocalSpark {
  static final Path HOME = Path.of("target", "home-" + UUID.randomUUID()).toAbsolutePath();
  static final Application APPLICATION = Application.named("default");
  public static final SparkSession SPARK = start();

  private LocalSpark() {}

  private static SparkSession start() {
    Home.init(HOME).addKey("default", 8);
    return SparkSession.builder()
        .master("local[2,2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.warehouse.dir", HOME.resolve("warehouse").toString())
        .config("spark.authcsher.home", HOME.toString())
        .getOrCreate();
  }

  static DataFrameReader reader() {
    return SPARK
        .read()
        .format("authcsher")
        .option("view", "blocks")
        .option("application", "default");
  }

  static Dataset<Row> clear(String table) {
    return SPARK.read().format("authcsher").option("VIEW", "clear").load(table);
  }

  /**
   * Compares row by row in the order of the first column. Opened numbers must be within their own
   * bounds, plus what Spark's own sums of doubles lose.
   */
  static void assertOpensTo(Dataset<Row> compiled, Dataset<Row> plain) {
    Comparator<Row> order =
        Comparator.comparing(
            row -> plain.columns()[0].equals("key") ? String.valueOf(row.get(0)) : "");
    Dataset<Row> opened = APPLICATION.openWithBounds(compiled);
    List<Row> actual = opened.collectAsList().stream().sorted(order).toList();
    List<Row> expected = plain.collectAsList().stream().sorted(order).toList();
    assertThat(actual).hasSameSizeAs(expected).isNotEmpty();
    for (int i = 0; i < actual.size(); i++) {
      for (String name : plain.columns()) {
        Object value = expected.get(i).getAs(name);
        Object answer = actual.get(i).getAs(name);
        if (answer instanceof Double number) {
          assertThat(number)
              .as(name)
              .isCloseTo(
                  ((Number) value).doubleValue(),
                  within(
                      actual.get(i).<Double>getAs(name + "_error")
                          + 1e-11 * Math.max(1, Math.abs(number))));
        } else {
          assertThat(answer).as(name).isEqualTo(value);
        }
      }
    }
  }
}
