package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.LocalSpark.reader;
import static io.authcsher.spark.Queries.DEFAULT;
import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.Origin;
import io.authcsher.spark.internal.rules.Origins;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whoever can write a stored frame cannot change what it opens to. */
@Tag("heavy")
class StoredResultTest {
  static final String SQL = "SELECT site, sum(n) AS n FROM tolls GROUP BY site ORDER BY site";

  static final String CLEAR = "SELECT DISTINCT site, 6 + 3 * site AS n FROM tolls ORDER BY site";

  @TempDir Path folder;

  @BeforeAll
  static void store() {
    Queries.store(
        "tolls",
        SPARK.range(6).selectExpr("int(id % 2) AS site", "int(id) AS n"),
        Map.of("partitionBy", "site", "batched", "false"));
  }

  static Dataset<Row> totals() {
    return reader()
        .option("view", "sums")
        .load("tolls")
        .groupBy("site")
        .agg(he_sum(col("n")).as("n"))
        .orderBy("site");
  }

  static Stream<Named<Supplier<Dataset<Row>>>> jobs() {
    return Stream.of(
        Named.of("SQL", () -> AuthCsher.sql(SPARK, SQL, DEFAULT)),
        Named.of("clear columns", () -> AuthCsher.sql(SPARK, CLEAR, DEFAULT)),
        Named.of("column functions", () -> AuthCsher.compile(totals(), DEFAULT)));
  }

  Dataset<Row> stored(Dataset<Row> frame) {
    String path = folder.resolve(UUID.randomUUID().toString()).toString();
    frame.write().parquet(path);
    return SPARK.read().parquet(path);
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void aSwappedDroppedOrRepeatedRowFails(Supplier<Dataset<Row>> job) {
    Dataset<Row> stored = stored(job.get());
    List<Row> rows = stored.collectAsList();
    List<Row> others = job.get().collectAsList();

    Dataset<Row> opened = APPLICATION.open(stored);
    assertThat(opened.selectExpr("site", "int(n)").collectAsList()).hasToString("[[0,6], [1,9]]");
    Origin origin = Application.originOf(opened).orElseThrow();
    assertThat(origin.query()).containsAnyOf(SQL, CLEAR, "he_sum");
    List<String> used = origin.query().equals(CLEAR) ? List.of() : List.of("n");
    assertThat(origin.sources())
        .containsExactly(new Origin.Source("lake/tolls", 0, Map.of("default", used)));
    for (int at = 0; at < rows.size(); at++) {
      List<Row> dropped = new ArrayList<>(rows);
      Row row = dropped.remove(at);
      for (Stream<Row> added :
          List.of(Stream.<Row>of(), Stream.of(row, row), Stream.of(others.get(at)))) {
        Dataset<Row> changed =
            SPARK.createDataFrame(Stream.concat(dropped.stream(), added).toList(), stored.schema());
        assertThatThrownBy(() -> APPLICATION.allowingUnsigned().open(changed))
            .isExactlyInstanceOf(IntegrityException.class);
      }
    }
  }

  @Test
  void anUnsignedFrameOpensOnlyIfTheCallerSaysSo() {
    Dataset<Row> unsigned = stored(totals().coalesce(1));
    Dataset<Row> invented = stored(SPARK.sql("SELECT 0 AS site, 1000000D AS n"));

    for (Dataset<Row> frame :
        List.of(
            unsigned,
            invented,
            totals().union(unsigned),
            AuthCsher.compile(invented.select("*"), DEFAULT),
            stored(AuthCsher.compile(invented.select("*"), DEFAULT)),
            AuthCsher.sql(
                SPARK,
                "SELECT * FROM parquet.`%s`".formatted(invented.inputFiles()[0]),
                DEFAULT))) {
      assertThat(
              List.<ThrowingCallable>of(
                  () -> APPLICATION.open(frame),
                  () -> APPLICATION.export(frame, folder.resolve("out").toString())))
          .allSatisfy(
              use ->
                  assertThatThrownBy(use)
                      .isExactlyInstanceOf(IntegrityException.class)
                      .hasMessageContaining("allowingUnsigned"));
    }
    assertThatThrownBy(() -> AuthCsher.compile(unsigned, DEFAULT))
        .hasMessageContaining("no consumer signed");
    Dataset<Row> opened = APPLICATION.allowingUnsigned().open(unsigned);
    assertThat(opened.collectAsList()).hasToString("[[0,6.0], [1,9.0]]");
    assertThat(Application.originOf(opened)).isEmpty();
    assertThat(APPLICATION.open(AuthCsher.sql(SPARK, "SELECT 7", DEFAULT)).first().getInt(0))
        .isEqualTo(7);
  }

  @Test
  void theOriginHasWhatChoseTheRecords() {
    Dataset<Row> sum =
        reader()
            .option("view", "sums")
            .option("where", "site = 1")
            .option("groupBy", "site")
            .option("keyColumn", "site")
            .option("keys", "0,1")
            .load("tolls")
            .agg(he_sum(col("n")));
    assertThat(queryOf(AuthCsher.compile(sum, DEFAULT)))
        .containsPattern(
            "view=sums; where=site = 1; keyColumn=site; keys=.?0.?,.?1.?; groupBy=.?site");

    AuthCsher.table(SPARK, "tolls").where("site = 12345").createOrReplaceTempView("some_tolls");
    String sql = "SELECT sum(n) FROM some_tolls";
    assertThat(queryOf(AuthCsher.sql(SPARK, sql, DEFAULT)))
        .startsWith(sql)
        .containsOnlyOnce("12345");
  }

  @Test
  void aClearQueryKeepsItsOrderAndItsTypes() {
    String sql =
        "SELECT site, site, date_add(DATE'1582-10-04', site), array(site * 1.5), nullif(site, 0)"
            + " FROM tolls ORDER BY 1 DESC";
    Queries.assertAgrees(
        stored(AuthCsher.sql(SPARK, sql, DEFAULT)), Queries.plain("tolls", sql), sql);
    Queries.assertAgrees("tolls", "SELECT DISTINCT struct(site) FROM tolls ORDER BY 1");
  }

  @Test
  void openingAStatementDoesNotRunItAgain() {
    SPARK.sql("CREATE TABLE once (k INT, n INT) USING authcsher OPTIONS (clear 'k')");
    APPLICATION.open(AuthCsher.sql(SPARK, "INSERT INTO once VALUES (1, 2)", DEFAULT));
    assertThat(SPARK.sql("SELECT k FROM once").count()).isOne();
  }

  @Test
  void theOriginNamesTablesAndNotTheirFolders() {
    Dataset<Row> sites = AuthCsher.table(SPARK, "tolls").select("site");
    sites.createOrReplaceTempView("sites");
    Dataset<Row> nested = SPARK.sql("SELECT (SELECT max(site) FROM sites)");
    for (Dataset<Row> job : List.of(totals(), sites, nested)) {
      assertThat(Origins.textOf(job)).containsPattern("] +lake/tolls").doesNotContain("/lake");
    }
  }

  @Test
  void noPartOfALongQueryIsLeftOutOfItsOrigin() {
    String[] wide =
        IntStream.range(0, 40)
            .mapToObj(at -> "site + %s AS c%s".formatted(7000 + at, at))
            .toArray(String[]::new);
    assertThat(Origins.textOf(AuthCsher.table(SPARK, "tolls").selectExpr(wide))).contains("7039");

    String start = "SELECT " + " ".repeat(70_000);
    assertThat(queryOf(AuthCsher.sql(SPARK, start + 1, DEFAULT)))
        .hasSizeLessThan(start.length())
        .isNotEqualTo(queryOf(AuthCsher.sql(SPARK, start + 2, DEFAULT)));
  }

  @Test
  void theLogNamesTheRequestAndNotItsLiterals() {
    StringWriter log = new StringWriter();
    WriterAppender appender = WriterAppender.newBuilder().setName("opening").setTarget(log).build();
    appender.start();
    Logger logger = (Logger) LogManager.getLogger(Application.class);
    Level before = logger.getLevel();
    logger.addAppender(appender);
    logger.setLevel(Level.INFO);
    try {
      Dataset<Row> opened =
          APPLICATION.open(AuthCsher.sql(SPARK, "SELECT sum(n), 'Ada' FROM tolls", DEFAULT));
      assertThat(log.toString())
          .contains(
              Application.originOf(opened).orElseThrow().request().toString(),
              "version 0 of 'lake/tolls'")
          .doesNotContain("Ada");
    } finally {
      logger.removeAppender(appender);
      logger.setLevel(before);
    }
  }

  @Test
  void aTableThatWasOnlyDeclaredCountsAsOurs() {
    SPARK.sql("CREATE TABLE no_tolls (n INT) USING authcsher");
    assertThat(
            APPLICATION
                .open(AuthCsher.sql(SPARK, "SELECT count(n) FROM no_tolls", DEFAULT))
                .first()
                .getLong(0))
        .isZero();
  }

  private static String queryOf(Dataset<Row> compiled) {
    return Application.originOf(APPLICATION.open(compiled)).orElseThrow().query();
  }
}
