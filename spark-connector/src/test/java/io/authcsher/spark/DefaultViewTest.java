package io.authcsher.spark;

import static io.authcsher.spark.Catalogs.Table.textOf;
import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.functions.he_mul;
import static io.authcsher.spark.functions.he_sum;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Home;
import io.authcsher.lake.InvalidInputException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class DefaultViewTest {
  static final String TABLE = "defaults";

  @BeforeAll
  static void write() {
    SPARK
        .sql(
            "SELECT * FROM VALUES (DATE '1582-10-05', 1, 'a', 1), (DATE '1582-10-10', 1, 'a', 2),"
                + " (DATE '1582-10-15', 2, 'a', 4) AS t(day, n, site, x)")
        .coalesce(1)
        .write()
        .format("authcsher")
        .option("clear", "day,n")
        .partitionBy("site")
        .save(TABLE);
  }

  static DataFrameReader reader() {
    return SPARK.read().format("authcsher");
  }

  static List<String> opened(Dataset<Row> job) {
    return wholeNumbersOf(APPLICATION.open(job));
  }

  /** A column function gives a double where SQL gives a long. */
  static List<String> wholeNumbersOf(Dataset<Row> answer) {
    return textOf(answer).stream().map(row -> row.replace(".0", "")).toList();
  }

  @Test
  void aRowIsARecord() {
    assertThat(reader().load(TABLE).count()).isEqualTo(3);
    assertThat(reader().option("application", "default").load(TABLE).where("n = 1").count())
        .isEqualTo(2);
    assertThat(opened(reader().load(TABLE).select("n", "x")))
        .containsExactlyInAnyOrder("1,1", "1,2", "2,4");
    assertThat(reader().option("view", "blocks").load(TABLE).count()).isLessThan(3);
    assertThatThrownBy(() -> reader().option("depth", 2).load(TABLE).count())
        .hasMessageContaining("each block for one record");
  }

  @Test
  void columnFunctionsWorkOnIt() {
    Dataset<Row> records = reader().load(TABLE);
    assertThat(opened(records.groupBy("site").agg(he_sum(col("x"))))).containsExactly("a,7");
    assertThat(opened(records.where("n = 1").agg(he_sum(col("x"))))).containsExactly("3");
    assertThat(opened(records.union(records).groupBy("n").agg(he_sum(col("x")))))
        .containsExactlyInAnyOrder("1,6", "2,8");
    assertThat(APPLICATION.open(records.select(col("n"), he_mul(col("x"), lit(2)))).collectAsList())
        .flatMap(row -> row.getList(1))
        .containsExactly(2.0, 4.0, 8.0);
  }

  @Test
  void whatWouldMeanSomethingElseOnBlocksIsRefused() {
    Dataset<Row> records = reader().load(TABLE);
    for (Dataset<Row> job :
        List.of(
            records.agg(he_sum(col("x")), count("*")),
            records.limit(1).agg(he_sum(col("x"))),
            records.join(reader().load(TABLE).select("n"), "n").agg(he_sum(col("x"))),
            records.where("x > 1").agg(he_sum(col("x"))),
            records.where("rand() < 0.5").agg(he_sum(col("x"))))) {
      assertThatThrownBy(() -> APPLICATION.open(job))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("AuthCsher.compile");
    }
  }

  @Test
  void theDaysThatTheCalendarOf1582LeftOutStayApart(@TempDir Path folder) {
    List<Dataset<Row>> jobs =
        List.of(
            AuthCsher.sql(
                SPARK, "SELECT day, sum(x) AS x FROM defaults GROUP BY day", Queries.DEFAULT),
            reader()
                .option("groupBy", "day")
                .option("application", "default")
                .load(TABLE)
                .groupBy("day")
                .agg(he_sum(col("x")).as("x")));
    for (Dataset<Row> job : jobs) {
      String export = folder.resolve("result" + jobs.indexOf(job)).toString();
      APPLICATION.export(job, export);
      for (Dataset<Row> answer :
          List.of(APPLICATION.open(job), APPLICATION.openExported(SPARK, export))) {
        assertThat(wholeNumbersOf(answer.selectExpr("string(day)", "x")))
            .containsExactlyInAnyOrder("1582-10-05,1", "1582-10-10,2", "1582-10-15,4");
      }
    }
  }

  @Test
  void twoResultColumnsMayHaveOneName(@TempDir Path folder) {
    List<Dataset<Row>> jobs =
        List.of(
            AuthCsher.sql(
                SPARK,
                "SELECT site AS a, sum(x) AS a FROM defaults GROUP BY site",
                Queries.DEFAULT),
            reader()
                .option("application", "default")
                .load(TABLE)
                .groupBy(col("site").as("a"))
                .agg(he_sum(col("x")).as("a")));
    for (Dataset<Row> job : jobs) {
      String export = folder.resolve("result" + jobs.indexOf(job)).toString();
      APPLICATION.export(job, export);
      assertThat(opened(job))
          .containsExactly("a,7")
          .isEqualTo(wholeNumbersOf(APPLICATION.openExported(SPARK, export)));
    }
  }

  @Test
  void aSessionThatIsNotTheActiveOneUsesItsOwnHome(@TempDir Path home) {
    Home.init(home);
    SparkSession other = SPARK.newSession();
    other.conf().set("spark.authcsher.home", home.toString());
    SparkSession.setActiveSession(SPARK);
    other.sql("SELECT 100 AS x").write().format("authcsher").save(TABLE);
    for (String view : List.of("records", "blocks")) {
      assertThat(
              opened(
                  other
                      .read()
                      .format("authcsher")
                      .option("view", view)
                      .load(TABLE)
                      .agg(he_sum(col("x")))))
          .containsExactly("100");
    }
    assertThat(opened(AuthCsher.sql(other, "SELECT sum(x) FROM defaults"))).containsExactly("100");
  }
}
