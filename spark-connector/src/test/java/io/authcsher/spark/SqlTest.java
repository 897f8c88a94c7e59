package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.Queries.DEFAULT;
import static org.apache.spark.sql.functions.avg;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.spark.internal.exec.ResultFrames;
import io.authcsher.spark.internal.session.Sessions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest {
  @BeforeAll
  static void store() {
    Queries.store(
        "visits",
        SPARK
            .range(600)
            .selectExpr(
                "int(id) AS id",
                "int(id % 3) AS site",
                "if(id % 11 = 0, NULL, int(id % 7) - 2) AS day",
                "int(pmod(hash(id), 90)) AS age",
                "cast(if(id % 5 = 0, NULL, pmod(hash(id, 1), 40000) / 100 - 50) AS decimal(8, 2))"
                    + " AS cost",
                "round(sin(id) * 9, 5) AS level",
                "element_at(array('flu', 'cold', 'a, b', NULL), int(pmod(hash(id, 2), 4)) + 1) AS"
                    + " illness",
                "if(id % 13 = 0, NULL, id % 4 = 0) AS smoker"),
        Map.of(
            "clear",
            "id,day",
            "partitionBy",
            "site",
            "categories.illness",
            "flu,cold,`a, b`,rare",
            "buckets.age",
            "18,30,60",
            "stripe.lanes",
            "100"));
    SPARK
        .sql(
            "SELECT * FROM VALUES (0, 'north', 1.5), (1, 'south', -2.0), (1, 'coast', 0.25), (7,"
                + " 'none', 1.0) AS t(site, region, rate)")
        .createOrReplaceTempView("sites");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT site, count(*), count(cost), sum(cost), avg(age), max(day) FROM visits GROUP BY"
            + " site ORDER BY site DESC",
        "SELECT sum(cost), count(cost), count(*) FROM visits WHERE day > 99",
        "SELECT upper(region) r, sum(cost * rate + day) s FROM visits v JOIN sites USING (site)"
            + " GROUP BY 1 HAVING count(cost) > 9 ORDER BY s LIMIT 2",
        "SELECT region, sum(age) FROM sites RIGHT JOIN visits v ON sites.site = v.site GROUP BY"
            + " region ORDER BY 1 NULLS LAST",
        "WITH v AS (SELECT age * 2 AS a, day d, site FROM visits) SELECT sum(a) / count(d),"
            + " round(avg(a), 1) FROM v WHERE site IN (SELECT site FROM sites)",
        "SELECT illness, smoker, count(*), sum(age) FROM visits WHERE site = 0 GROUP BY illness,"
            + " smoker ORDER BY 1, 2",
        "SELECT CASE WHEN age < 18 THEN 'child' WHEN age BETWEEN 18 AND 59 THEN 'adult' END g,"
            + " count(*) FROM visits WHERE illness LIKE '%l%' GROUP BY g ORDER BY g",
        "SELECT count_if(smoker), count(*) FILTER (WHERE cost IS NULL OR NOT smoker), sum(nvl(cost,"
            + " 1)) FROM visits v WHERE EXISTS (SELECT 1 FROM sites s WHERE s.site = v.site)",
        "SELECT var_pop(age), stddev(cost), covar_samp(age, day), regr_count(cost, day),"
            + " regr_slope(age, day), regr_avgx(age, day), regr_r2(age, day) FROM visits",
        "SELECT id, cost * 2 + day, illness, smoker, abs(age) FROM visits WHERE day < 0 ORDER BY"
            + " id LIMIT 30",
        "SELECT id, region, age * rate AS x FROM visits JOIN sites USING (site) WHERE id < 9 ORDER"
            + " BY id, region",
        "SELECT upper(illness), concat(illness, site), count(*) + site FROM visits GROUP BY"
            + " illness, site HAVING site > 0 ORDER BY 1, 2, 3",
        "SELECT site, concat(max(day), '/', count(*)), count(DISTINCT day), stddev(day), sum(day),"
            + " sum(age) - min(id) FROM visits GROUP BY site ORDER BY max(id)",
        "SELECT max(day), current_date() > DATE '2000-01-01', sum(age) FROM visits WHERE id < 0",
        "SELECT day, sum(age) FROM visits WHERE smoker AND id < 9 GROUP BY day ORDER BY day",
        "SELECT smoker AND age >= 30 AS k, cost IS NULL AS n, avg(day) FROM visits GROUP BY 1, 2"
            + " ORDER BY 1, 2",
        "SELECT sum(age), (SELECT max(rate) FROM sites) FROM visits v LEFT ANTI JOIN sites s ON"
            + " s.site = v.day",
        "SELECT b.day, sum(a.age) FROM visits a JOIN visits b ON a.id = b.id + 1 GROUP BY 1 ORDER"
            + " BY 1",
        "SELECT count(illness), count(age), 7 AS seven, round(sum(cost), 1) FROM visits GROUP BY 3",
        "SELECT sum(CASE WHEN day <> 0 THEN level * (1 / day) + age / day END), sum(age *"
            + " year(current_date())), corr(level, age), sqrt(avg(pow(level, 2))) FROM visits",
        "SELECT sum(age / day) FILTER (WHERE day <> 0), sum(try_divide(age, day)), sum(level / 3),"
            + " sum(age * sin(id)) FROM visits",
        "SELECT regr_intercept(cost, day), regr_sxx(cost, day), regr_syy(cost, day), regr_sxy(cost,"
            + " day), regr_avgy(cost, day), covar_pop(cost, level) FROM visits",
        "SELECT id FROM (SELECT id, age + 1 AS next FROM visits) WHERE id < 3 ORDER BY id",
        "SELECT * FROM (SELECT id, day, age FROM visits ORDER BY id DESC LIMIT 9) WHERE day > 0"
            + " ORDER BY age, id LIMIT 3",
        "SELECT id, length(illness), upper(illness), age >= 30, NOT smoker FROM visits ORDER BY id"
            + " LIMIT 20 OFFSET 590"
      })
  void agreesWithSpark(String sql) {
    assertThat(Queries.assertAgrees("visits", sql)).isNotEmpty();
  }

  @Test
  void aShuffledSubqueryLeavesEachRecordItsOwnValue() {
    Queries.withSettings(
        Map.of("spark.sql.autoBroadcastJoinThreshold", "-1"),
        () ->
            Queries.assertAgrees(
                "visits",
                "SELECT id, age FROM visits WHERE day IN (SELECT site FROM sites) ORDER BY id"));
  }

  @Test
  void recordsPastALimitAreNotInTheResult() {
    Dataset<Row> compiled =
        AuthCsher.sql(SPARK, "SELECT id, age FROM visits ORDER BY id LIMIT 3 OFFSET 2", DEFAULT);
    try (SignedResult query = ResultFrames.toExport(compiled)) {
      Opener opener = new Wiring(Sessions.settings(SPARK)).opener("default");
      assertThat(opener.open(opener.verify(query)).count(0)).isEqualTo(3);
    }
  }

  @Test
  void compilingAndExplainingRunNoJob() throws TimeoutException {
    String sql =
        "SELECT site, sum(age * day), max(day) FROM visits WHERE day IN (SELECT site FROM sites)"
            + " GROUP BY site";
    SPARK.sparkContext().setJobGroup("compiling", "", false);
    try {
      Dataset<Row> compiled = AuthCsher.sql(SPARK, sql, DEFAULT);
      assertThat(AuthCsher.explain(SPARK, sql)).contains("the sum of age * day");
      assertThat(jobsOf("compiling")).isEmpty();
      APPLICATION.open(compiled);
      assertThat(jobsOf("compiling")).isNotEmpty();
    } finally {
      SPARK.sparkContext().clearJobGroup();
    }
  }

  private static int[] jobsOf(String group) throws TimeoutException {
    SPARK.sparkContext().listenerBus().waitUntilEmpty();
    return SPARK.sparkContext().statusTracker().getJobIdsForGroup(group);
  }

  @Test
  void theOptionsForApproximateAnswersStillRunWithBoundsOfZero() {
    String sql = "SELECT site, count(*) n, sum(cost) s FROM visits WHERE site = 0 GROUP BY site";
    Row plain = Queries.plain("visits", sql).first();
    for (String precision : List.of("approximate", "exact")) {
      Dataset<Row> opened =
          APPLICATION.openWithBounds(
              AuthCsher.sql(SPARK, sql, Map.of("application", "default", "precision", precision)));
      assertThat(opened.columns()).containsExactly("site", "n", "s", "s_error");
      assertThat(opened.first()).isEqualTo(RowFactory.create(0, 200L, plain.get(2), 0.0));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT median(cost) FROM visits | median(cost) | derived protected column",
        "SELECT count(try_cast(cost AS DECIMAL(3, 2))) FROM visits | TRY_CAST | wider type",
        "SELECT count(DISTINCT cost) FROM visits | DISTINCT | release=records",
        "SELECT count(*) FROM visits WHERE cost * age > 30 | cost * age | release=records",
        "SELECT sum(cost / age) FROM visits | / | aggregates",
        "SELECT sum(s) FROM (SELECT sum(age) s FROM visits GROUP BY site) | sum(s) |"
            + " release=groups",
        "SELECT count(*) FROM visits a JOIN visits b USING (id) WHERE a.age < b.age | age < age |"
            + " release=records",
        "SELECT hex(sum(age)) FROM visits | hex(sum(age)) | release=groups",
        "SELECT sum(cost / 3) FROM visits | rounds it to DECIMAL | Cast an operand to DOUBLE",
        "SELECT sum(float(age) * float(level)) FROM visits | FLOAT | DOUBLE",
        "SELECT max(day) FROM visits WHERE smoker | protected filter | release=records",
        "SELECT id FROM visits WHERE id > (SELECT avg(age) FROM visits) | (SELECT ...) |"
            + " release=records",
        "SELECT id FROM visits v WHERE EXISTS (SELECT 1 FROM sites WHERE site = v.age) | site = age"
            + " | release=records",
        "SELECT sum(age) OVER () FROM visits | sum(age) OVER | release=records"
      })
  void whatCannotStayEncryptedIsNamedWithAWayAround(String sql, String cause, String remedy) {
    assertThatThrownBy(AuthCsher.sql(SPARK, sql, DEFAULT)::collectAsList)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("cannot leave the consumer", cause, remedy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT sum(age) FROM visits WHERE rand() < 0.5 | rand | lookup",
        "SELECT sum(typo) FROM visits | typo | Did you mean"
      })
  void whatCannotRunIsNamedWithAWayAround(String sql, String cause, String remedy) {
    assertThatThrownBy(() -> AuthCsher.sql(SPARK, sql, DEFAULT))
        .hasMessageContainingAll(cause, remedy)
        .hasMessageNotContaining("does not know");
  }

  @Test
  void aDataFrameIsCompiledLikeSqlAndSurvivesParquet(@TempDir Path folder) {
    UnaryOperator<Dataset<Row>> query =
        records -> records.where("day > 0").groupBy("site").agg(avg("level")).orderBy("site");
    Dataset<Row> compiled =
        AuthCsher.compile(query.apply(AuthCsher.table(SPARK, "visits")), DEFAULT);
    assertThat(((org.apache.spark.sql.classic.Dataset<Row>) compiled).showString(1, 20, false))
        .contains("encrypted");
    compiled.write().parquet(folder.resolve("sealed").toString());
    Queries.assertAgrees(
        SPARK.read().parquet(folder.resolve("sealed").toString()),
        query.apply(SPARK.table("plain_visits")),
        "a DataFrame");
    assertThat(
            LocalSpark.clear("visits")
                .select("id", "illness")
                .exceptAll(SPARK.table("plain_visits").select("id", "illness"))
                .count())
        .isZero();
  }

  @Test
  void aCatalogTableTakesInsertsAndHidesItsProtectedColumnsFromSpark() {
    SPARK.sql(
        "CREATE TABLE readings (x INT, kind STRING, site STRING) USING authcsher PARTITIONED BY"
            + " (site) OPTIONS ('bounds.x' '0..99', 'categories.kind' 'a,b', batched false)");
    assertThat(SPARK.sql("SELECT count(*) FROM readings").first().getLong(0)).isZero();
    assertThat(
            APPLICATION
                .open(AuthCsher.sql(SPARK, "SELECT sum(x), count(kind) FROM readings", DEFAULT))
                .collectAsList())
        .containsExactly(RowFactory.create(null, 0L));
    SPARK.sql("INSERT INTO readings VALUES (9, 'a', 'gone')");
    SPARK.sql("INSERT OVERWRITE readings VALUES (1, 'a', 'n'), (2, 'b', 's')");
    SPARK.sql("INSERT INTO readings VALUES (4, 'a', 'n'), (NULL, 'a', 'n')");
    assertThatThrownBy(() -> SPARK.sql("INSERT INTO readings VALUES (1, 'secret', 'n')"))
        .hasMessageContaining("not among its categories")
        .hasMessageNotContaining("secret");
    assertThat(SPARK.sql("SELECT count(DISTINCT site) FROM readings").first().getLong(0))
        .isEqualTo(2);
    assertThatThrownBy(() -> SPARK.sql("SELECT sum(x) FROM readings").collectAsList())
        .hasMessageContaining("AuthCsher.sql");
    assertThat(
            APPLICATION
                .open(
                    AuthCsher.sql(
                        SPARK,
                        "SELECT site, sum(x), count(x) FROM readings WHERE kind = 'a' GROUP BY"
                            + " site",
                        DEFAULT))
                .collectAsList())
        .containsExactly(RowFactory.create("n", 5L, 2L));
    SPARK.sql(
        "CREATE TABLE linked USING authcsher LOCATION '"
            + LocalSpark.HOME.resolve("lake/visits")
            + "'");
    assertThat(
            APPLICATION
                .open(AuthCsher.sql(SPARK, "SELECT count(cost) FROM linked", DEFAULT))
                .first()
                .getLong(0))
        .isEqualTo(480);
  }
}
