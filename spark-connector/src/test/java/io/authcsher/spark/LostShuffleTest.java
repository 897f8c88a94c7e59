package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.LocalSpark.reader;
import static io.authcsher.spark.Queries.DEFAULT;
import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shuffle files that go while the last stage runs cost a retry, and change no answer. */
@Tag("heavy")
class LostShuffleTest {
  static final AtomicBoolean ARMED = new AtomicBoolean();
  static final Map<String, String> MANY_TASKS =
      Map.of(
          "spark.sql.shuffle.partitions",
          "8",
          "spark.sql.adaptive.coalescePartitions.enabled",
          "false");

  @BeforeAll
  static void store() {
    Queries.store(
        "meters",
        SPARK.range(48).selectExpr("int(id) AS id", "int(id % 8) AS site", "int(id) AS n"),
        Map.of("clear", "id", "partitionBy", "site", "batched", "false"));
  }

  @BeforeEach
  void arm() {
    ARMED.set(true);
  }

  /** Drops every shuffle output once, as the loss of their executor does, and keeps the row. */
  static boolean lose() {
    if (ARMED.getAndSet(false)) {
      ((MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker())
          .removeOutputsOnExecutor("driver");
    }
    return true;
  }

  static Dataset<Row> losing(Dataset<Row> frame) {
    FilterFunction<Row> keep = row -> lose();
    return frame.filter(keep);
  }

  static Dataset<Row> blocks() {
    return reader().option("precision", "exact").load("meters");
  }

  @Test
  void aGroupedJobOfColumnFunctions() {
    Queries.withSettings(
        MANY_TASKS,
        () ->
            assertThat(
                    APPLICATION
                        .open(losing(blocks().groupBy("site").agg(he_sum(col("n")).as("n"))))
                        .selectExpr("n - 6 * site")
                        .collectAsList())
                .hasSize(8)
                .allMatch(row -> row.getDecimal(0).intValueExact() == 120));
    assertThat(ARMED).isFalse();
  }

  @Test
  void anExportOfColumnFunctions(@TempDir Path folder) {
    APPLICATION.export(losing(blocks().select("site", "n").repartition(6)), folder.toString());

    assertThat(APPLICATION.openExported(SPARK, folder.toString()).select("site").distinct().count())
        .isEqualTo(8);
    assertThat(ARMED).isFalse();
  }

  @Test
  void blocksThatWereRepartitionedAreNeitherDroppedNorRepeated() {
    List<Row> rows =
        APPLICATION.open(losing(blocks().select("site", "n").repartition(6))).collectAsList();

    assertThat(rows)
        .extracting(row -> row.getInt(0))
        .containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
    assertThat(ARMED).isFalse();
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aQueryOfSeveralParts(boolean stored, @TempDir Path folder) {
    String sql =
        IntStream.range(0, 70)
            .mapToObj(from -> "sum(n) FILTER (WHERE id >= %s) AS s%s".formatted(from, from))
            .collect(
                Collectors.joining(
                    ", ", "SELECT site, ", " FROM meters GROUP BY site ORDER BY site"));
    Dataset<Row> compiled = losing(AuthCsher.sql(SPARK, sql, DEFAULT));
    if (stored) {
      compiled.write().mode("append").parquet(folder.toString());
    }

    Queries.assertAgrees(
        stored ? SPARK.read().parquet(folder.toString()) : compiled,
        Queries.plain("meters", sql),
        sql);
    assertThat(ARMED).isFalse();
  }

  @Test
  void theSessionsOtherQueriesRunAsBefore() {
    APPLICATION.open(blocks().repartition(2).agg(he_sum(col("n"))));

    assertThat(SPARK.conf().get("spark.sql.execution.sortBeforeRepartition")).isEqualTo("true");
    assertThat(
            SPARK
                .range(9)
                .selectExpr("binary(string(id))")
                .repartition(3)
                .queryExecution()
                .executedPlan()
                .toString())
        .contains("RoundRobinPartitioning");
  }
}
