package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.Queries.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.InvalidInputException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks whether a remainder runs in the driver or on executors, and what may follow an aggregate.
 */
@Tag("heavy")
class RemainderPlaceTest {
  private static final String EXECUTORS = "spark.authcsher.executors";

  @BeforeAll
  static void store() {
    Queries.store(
        "shelves",
        SPARK
            .range(30)
            .selectExpr(
                "if(id % 4 = 0, NULL, int(id % 4)) AS aisle",
                "int(id) AS id", "int(id * 997) AS n"),
        Map.of("clear", "aisle,id", "batched", "false"));
  }

  @Test
  void onAClusterOnePartOpensInTheDriver() {
    String sql =
        "SELECT aisle, sum(n) s, hex(sum(n)), max(id), CASE WHEN sum(n) < 0 THEN 1 WHEN sum(n) <"
            + " 110000 THEN 2 END FROM shelves GROUP BY aisle HAVING s > 0 ORDER BY s DESC LIMIT 2"
            + " OFFSET 1";
    asCluster(
        () -> {
          Dataset<Row> answer = APPLICATION.open(AuthCsher.sql(SPARK, sql, DEFAULT));
          assertThat(answer.isLocal()).isTrue();
          assertThat(answer.collectAsList())
              .hasSize(2)
              .isEqualTo(Queries.plain("shelves", sql).collectAsList());
        });
  }

  @Test
  void onAClusterAJobNeedsTheApplicationsOwnExecutors() {
    String sql = "SELECT median(n) FROM shelves";
    Dataset<Row> compiled = AuthCsher.sql(SPARK, sql, Queries.RELEASED).cache();
    try {
      asCluster(
          () -> {
            assertThatThrownBy(() -> APPLICATION.open(compiled))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(EXECUTORS);
            SPARK.conf().set(EXECUTORS, "application");
            Queries.assertAgrees(compiled, Queries.plain("shelves", sql), sql);
          });
    } finally {
      SPARK.conf().unset(EXECUTORS);
      compiled.unpersist();
    }
  }

  @Test
  void anyFunctionOfASumLeavesTheQueryOnePart() {
    String limited = "SELECT aisle, sum(n), %s FROM shelves GROUP BY aisle ORDER BY aisle LIMIT 2";
    assertThat(AuthCsher.explain(SPARK, limited.formatted("format_number(sum(n), 1)")))
        .doesNotContain("Export:");
    assertThat(AuthCsher.explain(SPARK, limited.formatted("concat(sum(n), hash(max(id)))")))
        .contains("release=groups");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT CAST(array(id, 1) AS ARRAY<BIGINT>), CAST(struct(id) AS STRUCT<a: BIGINT>), tags, s"
            + " FROM (SELECT aisle, sum(n) s FROM shelves GROUP BY 1) JOIN aisle_tags ON aisle = id"
            + " ORDER BY s",
        "SELECT window(timestamp_seconds(id), '20 seconds').start t, sum(n) FROM shelves GROUP BY"
            + " window(timestamp_seconds(id), '20 seconds') ORDER BY t"
      })
  void nestedTypesOfClearColumnsAreMadeAgain(String sql) {
    SPARK.sql(
        "CREATE OR REPLACE TEMP VIEW aisle_tags AS SELECT id, array(id, 1) AS tags FROM range(3)");

    assertThat(APPLICATION.open(AuthCsher.sql(SPARK, sql, DEFAULT)).collectAsList())
        .hasSize(2)
        .isEqualTo(Queries.plain("shelves", sql).collectAsList());
  }

  @Test
  void aFailureInTheDriverQuotesNoValue() {
    String sql =
        "SELECT from_csv(concat(sum(n), ',x'), 'a BIGINT, b INT', map('mode', 'FAILFAST')) FROM"
            + " shelves";

    assertThatThrownBy(() -> APPLICATION.open(AuthCsher.sql(SPARK, sql, DEFAULT)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("MALFORMED_RECORD")
        .hasMessageNotContaining("433695")
        .hasNoCause();
  }

  @Test
  void specialDatesAndTheSettingsOfJsonAreTheCompilingSessions() {
    Queries.withSettings(
        Map.of(
            "spark.sql.ansi.enabled", "false", "spark.sql.jsonGenerator.ignoreNullFields", "false"),
        () ->
            Queries.assertAgrees(
                "shelves",
                "SELECT CAST('epoch' AS DATE), to_json(named_struct('z', nullif(sum(n), sum(n)))),"
                    + " aes_encrypt(string(sum(n)), repeat('k', 16), 'ECB') FROM shelves"));
  }

  @Test
  void aRandomIvIsRefused() {
    String sql =
        "SELECT aes_encrypt(string(id), repeat('k', 16)), sum(n), max(id) FROM shelves GROUP BY 1";

    assertThatThrownBy(() -> AuthCsher.sql(SPARK, sql, DEFAULT))
        .hasMessageContainingAll("aes_encrypt", "not deterministic");
  }

  @Test
  void anAnswerThatOutgrowsItsRowsIsNotMadeInTheDriver() {
    Dataset<Row> answer =
        APPLICATION.open(
            AuthCsher.sql(SPARK, "SELECT n, repeat(string(n), 300000) FROM shelves", DEFAULT));

    assertThat(answer.isLocal()).isFalse();
    assertThat(answer.count()).isEqualTo(30);
  }

  @Test
  void aJobLeavesNoShuffledValues(@TempDir Path folder) throws TimeoutException {
    String sql = "SELECT id, rank() OVER (PARTITION BY aisle ORDER BY n) FROM shelves ORDER BY id";
    APPLICATION.export(AuthCsher.sql(SPARK, sql, Queries.RELEASED), folder.toString());
    int before = SPARK.sparkContext().newShuffleId();

    Dataset<Row> answer = APPLICATION.openExported(SPARK, folder.toString());

    SPARK.sparkContext().listenerBus().waitUntilEmpty();
    MapOutputTrackerMaster outputs = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    assertThat(IntStream.range(before + 1, SPARK.sparkContext().newShuffleId()))
        .isNotEmpty()
        .noneMatch(outputs::containsShuffle);
    assertThat(answer.count()).isEqualTo(30);
  }

  /** The context tells a cluster by this setting alone, so the jobs still run in this process. */
  private static void asCluster(Runnable checks) {
    SparkConf conf = SPARK.sparkContext().conf();
    String master = conf.get("spark.master");
    conf.set("spark.master", "local-cluster[1,1,1024]");
    try {
      assertThat(SPARK.sparkContext().isLocal()).isFalse();
      checks.run();
    } finally {
      conf.set("spark.master", master);
    }
  }
}
