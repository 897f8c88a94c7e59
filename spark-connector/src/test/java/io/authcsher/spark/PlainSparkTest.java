package io.authcsher.spark;

import static io.authcsher.spark.Catalogs.Table.textOf;
import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Grants;
import io.authcsher.lake.Home;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.ShareForgery;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Spark's own API over protected columns. The class has a home of its own, since a rejection
 * retires a key.
 */
@Tag("heavy")
class PlainSparkTest {
  private static final String TOTALS = "SELECT team, sum(pay) AS total FROM staff GROUP BY team";

  @TempDir static Path folder;
  private static SparkSession spark;

  @BeforeAll
  static void store() {
    Home.init(folder.resolve("home"));
    spark = newSession();
    Dataset<Row> staff =
        spark
            .range(0, 60, 1, 1)
            .selectExpr(
                "id",
                "id % 3 AS team",
                "id * 7 % 50 AS pay",
                "if(id % 9 = 0, NULL, id % 11) AS bonus",
                "id % 4 = 0 AS senior");
    staff.write().format("authcsher").option("clear", "id,team").save("staff");
    staff.createOrReplaceTempView("twin");
    spark.sql(
        "CREATE TEMP VIEW teams (team, tags, name) AS VALUES (0, array(1), 'A'), (1, array(2),"
            + " 'B')");
    spark
        .udf()
        .register("twice", (UDF1<Long, Long>) x -> x == null ? null : 2 * x, DataTypes.LongType);
  }

  @AfterEach
  void leaveNoTrace() {
    spark.catalog().clearCache();
    SparkSession.setActiveSession(LocalSpark.SPARK);
  }

  /** The second column is what EXPLAIN must say, and the third what it must not. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT team, avg(pay), team FROM @ GROUP BY team ORDER BY 1 DESC | the sum of pay | each record
          SELECT name, sum(pay) FROM @ JOIN teams USING (team) GROUP BY 1 ORDER BY 1 | the sum of pay | each record
          SELECT tags, s FROM (SELECT team, sum(pay) s FROM @ GROUP BY 1) JOIN teams USING (team) ORDER BY s | the sum of pay | each record
          SELECT 7, team + 1, twice(sum(pay)) FROM @ GROUP BY 1, team HAVING twice(count(bonus)) > 32 ORDER BY 2 | the sum of pay | each record
          SELECT a.id, twice(a.pay) FROM @ a, teams b WHERE twice(a.pay) % 3 = b.team AND a.id < 9 ORDER BY 1 | pay | bonus
          WITH t AS (SELECT team, sum(pay) s, rand() r FROM @ GROUP BY 1) SELECT a.s FROM t a JOIN t b ON a.r = b.r ORDER BY 1 | the sum of pay | each record
          SELECT name FROM teams t WHERE EXISTS (SELECT * FROM @ s WHERE twice(s.pay) = t.team) | pay | bonus
          SELECT twice(pay) FROM @ LIMIT 3 | pay | Limit
          SELECT a FROM (SELECT twice(pay) a, bonus FROM @ UNION ALL SELECT id, id FROM range(2)) ORDER BY a | pay | bonus
          """)
  void aQueryGivesSparksRowsAndOpensNoMoreThanItNeeds(String query, String opened, String closed) {
    int before = jobs();
    Dataset<Row> answer = spark.sql(query.replace("@", "staff"));
    String explained = spark.sql("EXPLAIN " + query.replace("@", "staff")).first().getString(0);
    assertThat(jobs()).isEqualTo(before);
    assertThat(explained)
        .contains("Keeper:", "Consumer:", "Application:", opened)
        .doesNotContain(closed);
    Dataset<Row> expected = spark.sql(query.replace("@", "twin"));
    assertThat(answer.dtypes()).isEqualTo(expected.dtypes());
    assertThat(textOf(answer)).isEqualTo(textOf(expected)).isNotEmpty();
  }

  @Test
  void everyActionOfAFrameGetsTheAnswer() {
    Dataset<Row> staff = spark.read().format("authcsher").load("staff");
    Dataset<Row> twin = spark.table("twin");
    assertThat(shown(staff.orderBy("id"))).isEqualTo(shown(twin.orderBy("id")));
    assertThat(staff.where("senior").count()).isEqualTo(15);
    staff.groupBy("team").agg(sum("pay").as("total")).createOrReplaceTempView("totals");
    List<Row> expected = spark.sql(TOTALS.replace("staff", "twin")).collectAsList();
    Dataset<Row> spread = spark.table("totals").repartition(5);
    assertThat(spread.toLocalIterator()).toIterable().containsExactlyInAnyOrderElementsOf(expected);
    assertThat(spread.rdd().getNumPartitions()).isEqualTo(5);
    assertThat(
            spark
                .table("totals")
                .map((MapFunction<Row, Long>) row -> row.getLong(1), Encoders.LONG())
                .collectAsList())
        .containsExactlyInAnyOrderElementsOf(expected.stream().map(row -> row.getLong(1)).toList());
  }

  @Test
  void aCachedAnswerIsNotRetrievedAgainAndEndsWithItsVersion() {
    spark.sql("CREATE TABLE stock USING authcsher AS SELECT id AS x FROM range(4)");
    String query = "SELECT sum(x) AS total FROM stock";
    spark.sql("CACHE TABLE kept AS " + query);
    Dataset<Row> doubled = spark.sql("SELECT twice(total) FROM kept");
    assertThat(doubled.queryExecution().optimizedPlan().toString()).contains("InMemoryRelation");
    assertThat(textOf(doubled)).containsExactly("12");
    SparkSession other = newSession();
    other.conf().set("spark.authcsher.application", "stranger");
    assertThatThrownBy(() -> other.sql(query).collect()).hasMessageContaining("'stranger'");
    assertRefusedAsAWrite(
        () -> spark.table("kept").write().parquet(folder.resolve("cached").toString()));
    Grants grants = Home.open(folder.resolve("home")).producer().grantsOnAllTables();
    grants.revokeReading("default");
    try {
      assertThatThrownBy(() -> spark.table("kept").collect()).isInstanceOf(DeniedException.class);
    } finally {
      grants.allowReading("default");
    }
    spark.sql("UNCACHE TABLE kept");
    assertThat(spark.sharedState().cacheManager().isEmpty()).isTrue();

    assertThat(textOf(spark.sql(query).cache())).containsExactly("6");
    spark.sql("INSERT INTO stock VALUES (10)");
    assertThat(textOf(spark.sql(query))).containsExactly("16");

    spark.sql("CREATE TABLE factors USING parquet AS SELECT 2 AS factor");
    String joined = "SELECT sum(x * factor) FROM stock, factors";
    assertThat(textOf(spark.sql(joined).cache())).containsExactly("32");
    assertThat(spark.sql(joined).queryExecution().optimizedPlan().toString())
        .contains("InMemoryRelation");
    spark.sql("INSERT OVERWRITE factors VALUES (3)");
    assertThat(textOf(spark.sql(joined))).containsExactly("48");
  }

  @Test
  void anAnswerIsStoredOnlyWhereThatIsAllowed() {
    String out = folder.resolve("out").toString();
    spark.range(1).write().parquet(out);
    assertRefusedAsAWrite(() -> spark.sql(TOTALS).write().mode("overwrite").parquet(out));
    assertRefusedAsAWrite(() -> spark.sql(TOTALS).write().format("noop").mode("append").save());
    assertRefusedAsAWrite(
        () -> spark.sql(TOTALS).write().format("authcsher").option("clear", "total").save("copy"));
    assertRefusedAsAWrite(
        () -> spark.sql("CREATE TABLE plain_copy USING csv AS SELECT id FROM staff WHERE senior"));
    assertRefusedAsAWrite(
        () -> spark.sql("INSERT OVERWRITE DIRECTORY '%s' USING json %s".formatted(out, TOTALS)));
    assertRefusedAsAWrite(() -> spark.sql(TOTALS).checkpoint());
    assertThatThrownBy(() -> spark.table("staff").groupBy("team").pivot("pay"))
        .hasMessageContaining("pivot(column, values)");
    assertThat(textOf(spark.read().parquet(out))).containsExactly("0");

    spark
        .table("staff")
        .selectExpr("team", "pay + 1")
        .select("team")
        .write()
        .mode("overwrite")
        .parquet(out);
    assertThat(spark.read().parquet(out).count()).isEqualTo(60);

    SparkSession allowed = newSession();
    allowed.conf().set("spark.authcsher.storeAnswers", "allow");
    List<String> expected = textOf(spark.sql(TOTALS.replace("staff", "twin")));
    allowed.sql(TOTALS).write().mode("overwrite").partitionBy("team").parquet(out);
    assertThat(textOf(spark.read().parquet(out).select("team", "total")))
        .containsExactlyInAnyOrderElementsOf(expected);
    allowed.sql("CREATE TABLE derived USING authcsher OPTIONS (clear 'team') AS " + TOTALS);
    assertThat(textOf(spark.table("derived"))).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void compilingAndColumnFunctionsWorkAsWithoutTheExtensions() {
    Application application = Application.only();
    assertThat(textOf(application.open(AuthCsher.sql(spark, "SELECT sum(pay) FROM staff"))))
        .containsExactly("1440");
    Dataset<Row> functions = spark.table("staff").agg(he_sum(col("pay")));
    assertThat(textOf(application.open(functions))).containsExactly("1440.0");
    // An encrypted column makes it a job of column functions, which is exported without consent.
    Dataset<Row> mixed =
        spark.table("staff").withColumn("none", lit(null).cast(EncryptedColumns.TYPE));
    assertThatThrownBy(() -> application.export(mixed, folder.resolve("mixed").toString()))
        .hasMessageContaining("opened values back to the consumer");
  }

  @Test
  void aProcessWithoutAnApplicationsKeysGetsClearColumnsAndExplanationsOnly() throws Exception {
    Path keys = folder.resolve("home/applications");
    Files.move(keys, folder.resolve("away"));
    try {
      assertThat(spark.table("staff").selectExpr("twice(pay)").count()).isEqualTo(60);
      assertThat(spark.sql("EXPLAIN FORMATTED " + TOTALS).first().getString(0))
          .contains("the sum of pay");
      assertThatThrownBy(() -> spark.sql(TOTALS).collect())
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("no application's keys");
    } finally {
      Files.move(folder.resolve("away"), keys);
    }
  }

  @Test
  void aCheatingKeeperGivesNoRow() {
    Path home = folder.resolve("cheated");
    Home.init(home);
    SparkSession cheated = newSession();
    cheated.conf().set("spark.authcsher.home", home.toString());
    cheated.conf().unset("spark.sql.catalog.spark_catalog");
    cheated.range(0, 9, 1, 1).write().format("authcsher").save("numbers");
    Wiring keeper = new Wiring(Settings.of(home));
    Snapshot table = keeper.producerLog().read(keeper.locate("numbers"));
    ShareForgery.changeOneValue(keeper, table, table.schema().idOf("id"));
    Dataset<Row> clearFirst =
        cheated.range(3).toDF().union(cheated.table("numbers").repartition(2));
    assertThatThrownBy(() -> clearFirst.toLocalIterator().next())
        .isInstanceOf(RejectedException.class);
    assertThatThrownBy(clearFirst::collect).isInstanceOf(RejectedException.class);
  }

  private static void assertRefusedAsAWrite(ThrowingCallable write) {
    assertThatThrownBy(write)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("storeAnswers");
  }

  private static SparkSession newSession() {
    SparkSession session = Catalogs.SESSION.session().newSession();
    session.conf().set("spark.authcsher.home", folder.resolve("home").toString());
    session.conf().set("spark.sql.catalog.spark_catalog", AuthCsherCatalog.class.getName());
    SparkSession.setActiveSession(session);
    return session;
  }

  private static String shown(Dataset<Row> frame) {
    return ((org.apache.spark.sql.classic.Dataset<Row>) frame).showString(3, 20, false);
  }

  private static int jobs() {
    return spark.sparkContext().dagScheduler().numTotalJobs();
  }
}
