package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.RuledLake.PATIENTS;
import static io.authcsher.spark.RuledLake.ask;
import static io.authcsher.spark.RuledLake.compiled;
import static io.authcsher.spark.RuledLake.plain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.Rule;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The rule 'private', and the ways around it. The noise is secret and so not seeded. A margin holds
 * in 95% of the answers, and ten margins in all but one of 10^13.
 */
@Tag("heavy")
class PrivateRuleTest {
  private static final Rule AMPLE =
      Rule.privately(Rule.Privacy.of(new BigDecimal("1e8"), "id").withQueryEpsilon(BigDecimal.ONE));
  // At this epsilon, a sum of small integers has noise with a chance of under 10^-30.
  private static final String NO_NOISE = "1000000";

  @BeforeAll
  static void store() {
    RuledLake.store("q", "default", PATIENTS, AMPLE);
  }

  @Test
  void answersHaveNoiseAndMargins() {
    String sql =
        "SELECT ward, count(*) AS n, sum(pay) AS total, round(avg(pay), 1) AS mean, stddev(pay) AS"
            + " spread FROM %s GROUP BY ward HAVING count(*) > 100 ORDER BY 1";
    Dataset<Row> opened = APPLICATION.openWithBounds(compiled(sql.formatted("q"), "10"));
    List<Row> rows = opened.collectAsList();
    List<Row> truth = plain(sql.formatted("plain_q"));
    assertThat(rows).hasSize(2);
    for (int at = 0; at < 2; at++) {
      for (String name : List.of("n", "total", "mean", "spread")) {
        assertThat(rows.get(at).<Number>getAs(name).doubleValue())
            .isCloseTo(
                truth.get(at).<Number>getAs(name).doubleValue(),
                within(10 * rows.get(at).<Double>getAs(name + "_error")));
      }
    }
    // Three sums share epsilon 10 and the 5%, and a pay is at most 1000.
    assertThat(rows.get(0).<Double>getAs("total_error"))
        .isEqualTo(Math.ceil(1000 * 3 / 10.0 * Math.log(60)));
    Origin origin = Application.originOf(opened).orElseThrow();
    assertThat(origin.noised()).isTrue();
    assertThat(origin.notes())
        .contains("With 95% confidence, the noise in the sum of pay is at most 1230.");
  }

  /** The mean of fifty sizes leaves this range with a chance of under 10^-8. */
  @Test
  void eachGroupGetsItsOwnNoiseOfTheFullSize() {
    String sql = "SELECT id %% 50, sum(pay) FROM %s GROUP BY 1 ORDER BY 1";
    List<Row> rows = APPLICATION.open(compiled(sql.formatted("q"), "100")).collectAsList();
    List<Row> truth = plain(sql.formatted("plain_q"));
    List<Long> sizes =
        IntStream.range(0, 50)
            .mapToObj(at -> Math.abs(rows.get(at).getLong(1) - truth.get(at).getLong(1)))
            .toList();
    double scale = 1000 * 2 / 100.0;
    assertThat(sizes.stream().mapToLong(Long::longValue).average().orElseThrow() / scale)
        .isBetween(0.35, 2.2);
    assertThat(Set.copyOf(sizes)).hasSizeGreaterThan(10);
  }

  @Test
  void marginsFollowValuesThroughTheRemainder() {
    Dataset<Row> opened =
        APPLICATION.openWithBounds(
            compiled(
                "SELECT ward, sum(pay) AS total, sum(sum(pay)) OVER () AS twice FROM q GROUP BY"
                    + " ROLLUP(ward)"));
    assertThat(opened.columns())
        .containsExactly("ward", "total", "total_error", "twice", "twice_error");
    // The two grouping sets have two sums each.
    assertThat(opened.collectAsList())
        .hasSizeGreaterThanOrEqualTo(3)
        .allMatch(row -> row.getDouble(2) == Math.ceil(4000 * Math.log(40)) && row.isNullAt(4));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT sum(CASE WHEN id = 7 THEN pay ELSE 0 END) FROM q | 1000",
        "SELECT sum(pay * CASE WHEN id = 7 THEN 1000000 ELSE 1 END) FROM q | 2e9",
        "SELECT sum(pay * 1e30BD) FROM q | 1e33",
        "SELECT sum(a.pay) FROM q a JOIN q b ON a.id = b.id | 2000",
        "SELECT sum(pay) FROM q GROUP BY risk < 8 | 2000"
      })
  void noiseGrowsWithWhatOnePersonCanChange(String sql, double change) {
    assertThat(APPLICATION.openWithBounds(compiled(sql)).collectAsList())
        .isNotEmpty()
        .allSatisfy(
            row ->
                assertThat(row.getDouble(1) / (2 * change * Math.log(40))).isBetween(1.0, 1.001));
  }

  @Test
  void aJoinDoesNotMultiplyAPerson() {
    String sql =
        "SELECT count(*), sum(pay) FROM (SELECT 0 AS id, id AS was, pay FROM q) JOIN range(500) r"
            + " ON was = 7 OR r.id = 0";
    assertThat(APPLICATION.open(compiled(sql, NO_NOISE)).collectAsList())
        .isEqualTo(plain("SELECT count(*), sum(pay) FROM plain_q"));
    Dataset<Row> three =
        AuthCsher.sql(RuledLake.SPARK, sql, Map.of("epsilon", NO_NOISE, "personRecords", "3"));
    assertThat(APPLICATION.open(three).first().getLong(0)).isEqualTo(602);
  }

  @Test
  void smallGroupsAreLeftOut() {
    assertThat(ask("SELECT id, sum(pay) FROM q GROUP BY id")).isEmpty();
    assertThat(
            APPLICATION
                .open(compiled("SELECT count(*) FROM q GROUP BY risk = 15", NO_NOISE))
                .collectAsList())
        .containsExactly(RowFactory.create(595L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT * FROM q", "SELECT max(risk) FROM q", "SELECT id FROM q"})
  void recordsAreRefused(String sql) {
    assertThatThrownBy(() -> compiled(sql))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("under the rule private");
  }

  @Test
  void aRepeatedTaskGivesTheSameNoiseAndEachQueryPaysOnce(@TempDir Path folder) {
    RuledLake.store("thrifty", "default", PATIENTS, Rule.privately(new BigDecimal("0.25"), "id"));
    String sql = "SELECT sum(pay * 1000000L + risk) FROM thrifty";
    Dataset<Row> compiled = compiled(sql, "0.2");
    List<List<Row>> answers = new ArrayList<>();
    for (int run = 0; run < 2; run++) {
      Dataset<Row> copy =
          RuledLake.SPARK.createDataFrame(compiled.collectAsList(), compiled.schema());
      answers.add(APPLICATION.open(copy).collectAsList());
    }
    assertThat(answers.get(0)).hasSize(1).isEqualTo(answers.get(1));

    assertThatThrownBy(() -> APPLICATION.export(compiled(sql, "0.2"), folder.toString()))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("0.05");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void openingAndExportingEachPay(@TempDir Path folder) {
    RuledLake.store("paying", "default", PATIENTS, Rule.privately(new BigDecimal("0.45"), "id"));
    String sql = "SELECT sum(pay) FROM paying";
    APPLICATION.open(compiled(sql, "0.2"));
    APPLICATION.export(compiled(sql, "0.2"), folder.toString());
    assertThatThrownBy(() -> APPLICATION.open(compiled(sql, "0.2")))
        .isInstanceOf(DeniedException.class)
        .hasMessageContaining("0.05");
  }

  @Test
  void ofTwoRacingQueriesOnlyOneGetsTheLastOfTheBudget() {
    RuledLake.store("raced", "default", PATIENTS, Rule.privately(BigDecimal.ONE, "id"));
    List<Dataset<Row>> planned =
        List.of(
            compiled("SELECT sum(pay) FROM raced", "1"),
            compiled("SELECT sum(risk) FROM raced", "1"));
    // Both have seen enough budget by now.
    planned.forEach(frame -> frame.queryExecution().executedPlan());
    List<CompletableFuture<List<Row>>> runs =
        planned.stream().map(frame -> CompletableFuture.supplyAsync(frame::collectAsList)).toList();
    assertThat(
            runs.stream().map(run -> run.handle((rows, failure) -> String.valueOf(failure)).join()))
        .satisfiesExactlyInAnyOrder(
            one -> assertThat(one).isEqualTo("null"),
            other -> assertThat(other).contains("DeniedException"));
  }

  @Test
  void aQueryMeetsTheRuleOfEachProducerWhoseFilesItReads() {
    RuledLake.store("shared", "other", PATIENTS + " WHERE id >= 400", Rule.aggregates(50));
    RuledLake.store("shared", "default", PATIENTS + " WHERE id < 400", AMPLE);

    Dataset<Row> ofOne = APPLICATION.open(compiled("SELECT sum(pay) FROM shared WHERE id >= 400"));
    assertThat(ofOne.collectAsList())
        .isEqualTo(plain("SELECT sum(pay) FROM plain_q WHERE id >= 400"));
    assertThat(RuledLake.producer("default").queries("shared")).isEmpty();

    Dataset<Row> ofBoth =
        APPLICATION.open(
            compiled("SELECT ward FROM shared WHERE id > 370 GROUP BY ward", NO_NOISE));
    assertThat(ofBoth.collectAsList()).containsExactly(RowFactory.create("mid"));
    assertThat(Application.originOf(ofBoth).orElseThrow().noised()).isTrue();
  }
}
