package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.LocalSpark.reader;
import static io.authcsher.spark.Queries.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Home;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.application.OpenedQuery;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.spark.internal.session.Sessions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing leaves the consumer that was not asked for, granted and released. */
class ExportTest {
  @TempDir Path folder;

  @BeforeAll
  static void store() {
    Queries.store(
        "wages",
        SPARK
            .range(25)
            .selectExpr(
                "int(id) AS id",
                "CASE WHEN id < 12 THEN 'red' WHEN id < 22 THEN NULL WHEN id < 24 THEN 'pair' ELSE"
                    + " 'solo' END AS team",
                "int(1000 + id * id) AS pay",
                "id % 2 = 0 AS senior"),
        Map.of("clear", "id,team", "batched", "false"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT team, sum(pay) FROM wages GROUP BY team HAVING count(*) >= 10 ORDER BY team",
        "SELECT team, avg(pay), min(id), count(*) n FROM wages GROUP BY team HAVING count(pay) > 1"
            + " AND max(id) < 99 ORDER BY n LIMIT 1 OFFSET 1",
        "SELECT team, sum(pay) FROM wages GROUP BY team ORDER BY team DESC LIMIT 2",
        "SELECT sum(pay) FROM wages WHERE team = 'solo' HAVING count(*) >= 10",
        "SELECT sum(pay) FROM wages HAVING count(*) < 10",
        "SELECT sum(pay) FROM wages HAVING count(*) >= 10 LIMIT 5",
        "SELECT * FROM (SELECT id, pay FROM wages ORDER BY id LIMIT 9) WHERE id > 6 ORDER BY pay"
      })
  void whatClearValuesDropIsNotInTheExport(String sql) {
    APPLICATION.export(AuthCsher.sql(SPARK, sql, DEFAULT), folder.toString());

    List<Row> expected = Queries.plain("wages", sql).collectAsList();
    assertThat(APPLICATION.openExported(SPARK, folder.toString()).collectAsList())
        .isEqualTo(expected);
    Opener opener = new Wiring(Sessions.settings(SPARK)).opener("default");
    OpenedQuery raw =
        opener.open(opener.verify((SignedResult) opener.receive(new LocalStore(folder))));
    assertThat(IntStream.range(0, raw.inputs()).mapToLong(raw::count))
        .containsOnly((long) expected.size());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT id, pay FROM wages ORDER BY pay DESC LIMIT 1 | LIMIT 1 | records",
        "SELECT id FROM wages WHERE senior | WHERE senior | records",
        "SELECT id FROM wages ORDER BY pay | ORDER BY pay | records",
        "SELECT pay % 7 FROM wages | pay % 7 | records",
        "SELECT team FROM wages GROUP BY team HAVING sum(pay) > 9999 | HAVING sum(pay) > 9999 |"
            + " groups",
        "SELECT team, sum(pay) FROM wages WHERE senior GROUP BY team HAVING count(*) > 4 | HAVING"
            + " count(1) > 4 | groups",
        "SELECT team, sum(pay) s FROM wages GROUP BY team ORDER BY s LIMIT 1 | LIMIT 1 | groups",
        "SELECT team FROM wages GROUP BY team ORDER BY sum(pay) | ORDER BY sum(pay) | groups",
        "SELECT sum(pay) FROM wages GROUP BY id | GROUP BY id | groups",
        "SELECT senior FROM wages GROUP BY senior | count(*) | groups",
        "SELECT id, count(*) FROM wages WHERE senior GROUP BY id | WHERE senior | groups",
        "SELECT team, senior, sum(pay) FROM wages WHERE senior GROUP BY 1, 2 | WHERE senior |"
            + " groups",
        "SELECT team, CASE WHEN count(*) >= 10 THEN avg(pay) END FROM wages GROUP BY team |"
            + " avg(pay) | groups",
        "SELECT team, avg(pay) * if(count(*) > 9, 1, NULL) FROM wages GROUP BY team | avg(pay) |"
            + " groups",
        "SELECT team, sum(pay) / nullif(count(*), 1) FROM wages GROUP BY team | sum(pay) | groups",
        "SELECT id, sum(pay) >= 1100 FROM wages GROUP BY id | sum(pay) >= 1100 | groups",
        "SELECT id, count(*), round(sum(pay), -3) FROM wages GROUP BY id | round(sum(pay) | groups",
        "SELECT id, int(sum(pay) / 1000) FROM wages GROUP BY id | sum(pay) | groups",
        "SELECT senior, greatest(count(*), 20) FROM wages GROUP BY senior | greatest | groups",
        "SELECT sum(pay) DIV 1000 FROM wages | sum(pay) | groups"
      })
  void whatDisclosesMoreCannotLeaveWithoutConsent(String sql, String clause, String release) {
    String tooLittle = release.equals("records") ? "groups" : "selected";
    Dataset<Row> compiled =
        AuthCsher.sql(SPARK, sql, Map.of("application", "default", "release", tooLittle));

    assertThat(
            List.<ThrowingCallable>of(
                () -> APPLICATION.export(compiled, folder.toString()),
                () -> compiled.write().mode("append").parquet(folder.toString()),
                compiled::collectAsList))
        .allSatisfy(
            wayOut ->
                assertThatThrownBy(wayOut)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContainingAll(clause, "release=" + release));
    assertThat(folder).isEmptyDirectory();
    assertThat(AuthCsher.explain(SPARK, sql, Map.of("release", release))).doesNotContain("Export:");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT team, avg(pay), stddev(pay), corr(pay, id) FROM wages GROUP BY team",
        "SELECT team, 100.0 * sum(pay) / count(*), sqrt(sum(pay * pay)) FROM wages GROUP BY team",
        "SELECT team, sum(pay) / nullif(count_if(senior), 0) FROM wages GROUP BY team",
        "SELECT team, coalesce(sum(pay), 0), round(sum(pay * 0.5), 2) FROM wages GROUP BY team",
        "SELECT team, avg(pay), round(avg(pay), -2), avg(pay) > 1100 FROM wages GROUP BY team",
        "SELECT upper(team), sum(pay), max(id) > 3 FROM wages GROUP BY upper(team)",
        "SELECT team, count(*) FILTER (WHERE senior) FROM wages GROUP BY team",
        "SELECT team, sum(pay) FROM wages WHERE pay IS NOT NULL GROUP BY team",
        "SELECT senior, sum(pay) FROM wages WHERE senior GROUP BY senior",
        "SELECT sum(pay) FROM wages WHERE senior"
      })
  void formulasOfSumsAndFunctionsOfSelectedOnesNeedNoConsent(String sql) {
    assertThat(AuthCsher.explain(SPARK, sql)).doesNotContain("Export:");
  }

  @Test
  void openingHereNeedsNoConsentAndGivesNone() {
    String sql = "SELECT id FROM wages ORDER BY pay DESC LIMIT 1";
    Dataset<Row> compiled = AuthCsher.sql(SPARK, sql, DEFAULT);

    assertThat(APPLICATION.open(compiled).first().getInt(0)).isEqualTo(24);
    assertThatThrownBy(() -> APPLICATION.export(compiled, folder.toString()))
        .hasMessageContaining("release=records");
    APPLICATION.export(AuthCsher.sql(SPARK, sql, Queries.RELEASED), folder.toString());
    assertThat(APPLICATION.openExported(SPARK, folder.toString()).first().getInt(0)).isEqualTo(24);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exact", "approximate", ""})
  void partialTotalsDoNotLeave(String precision) {
    Dataset<Row> sums =
        reader()
            .options(precision.isEmpty() ? Map.of() : Map.of("precision", precision))
            .option("view", "sums")
            .load("wages");

    assertThat(List.of(sums.select("pay"), sums.select("pay.encrypted")))
        .allSatisfy(
            parts ->
                assertThatThrownBy(() -> APPLICATION.export(parts, folder.toString()))
                    .hasMessageContaining("parts of totals"));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void everyTableOfAPlanNeedsTheRecipientsGrant(@TempDir Path homeFolder) {
    Home home = Home.init(homeFolder);
    home.addKey("guest", 1);
    SparkSession spark = SPARK.newSession();
    spark.conf().set("spark.authcsher.home", homeFolder.toString());
    Map<String, String> guest = Map.of("application", "guest");
    SparkSession.setActiveSession(spark);
    try {
      for (String table : List.of("open", "shut")) {
        spark
            .range(3)
            .selectExpr("id", "id AS n")
            .write()
            .format("authcsher")
            .option("clear", "id")
            .save(table);
      }
      List<String> queries =
          List.of(
              "SELECT id FROM shut",
              "SELECT (SELECT max(id) FROM shut)",
              "SELECT sum(n) FROM open WHERE id IN (SELECT id FROM shut)",
              "SELECT s.id, sum(o.n) FROM open o JOIN shut s USING (id) GROUP BY s.id");
      List<Dataset<Row>> compiled =
          new ArrayList<>(queries.stream().map(sql -> AuthCsher.sql(spark, sql, guest)).toList());
      compiled.get(3).write().parquet(homeFolder.resolve("stored").toString());
      compiled.add(spark.read().parquet(homeFolder.resolve("stored").toString()));
      Dataset<Row> cached = AuthCsher.table(spark, "shut").select("id").where("id > 0").cache();
      cached.createOrReplaceTempView("kept");
      AuthCsher.table(spark, "open").createOrReplaceTempView("others");
      Dataset<Row> nested =
          spark.sql("SELECT id FROM others WHERE id < (SELECT max(id) FROM kept)").cache();
      compiled.addAll(List.of(cached, nested));
      compiled.add(
          spark
              .read()
              .format("authcsher")
              .option("application", "default")
              .load("shut")
              .select("id"));
      compiled.add(spark.read().format("authcsher").option("view", "clear").load("shut"));
      home.producer().grantsOnAllTables().revokeReading("guest");
      home.producer().grants("open").allowReading("guest");

      for (String sql : queries) {
        assertDenied(() -> AuthCsher.sql(spark, sql, guest));
      }
      for (Dataset<Row> frame : compiled) {
        assertDenied(() -> Application.named("guest").export(frame, folder.toString()));
      }
      assertDenied(() -> compiled.get(2).write().mode("append").parquet(folder.toString()));
      assertDenied(() -> Application.named("guest").open(cached));
      assertThat(folder).isEmptyDirectory();
      Application.named("guest")
          .export(AuthCsher.sql(spark, "SELECT id FROM open", guest), folder.toString());
      assertThat(Application.named("guest").openExported(spark, folder.toString()).count())
          .isEqualTo(3);
      List.of(nested, cached).forEach(Dataset::unpersist);
    } finally {
      SparkSession.setActiveSession(SPARK);
    }
  }

  private static void assertDenied(ThrowingCallable action) {
    assertThatThrownBy(action)
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("'lake/shut'");
  }
}
