package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In ANSI mode, a clear expression fails a query only for a record that Spark computes it for. */
@Tag("heavy")
class ClearFailureTest {
  private static final Map<String, String> ANSI = Map.of("spark.sql.ansi.enabled", "true");

  /** Every third record is bad: it has no hours, no number as its code, and no pay. */
  @BeforeAll
  static void store() {
    Queries.store(
        "shifts",
        SPARK
            .range(30)
            .selectExpr(
                "int(id) AS id",
                "int(id % 3) AS hours",
                "if(id % 3 = 0, 'none', string(id % 4)) AS code",
                "id % 3 <> 0 AS good",
                "id % 2 = 0 AS even",
                "if(id % 3 = 0, NULL, int(id)) AS pay",
                "int(id) AS bonus")
            // Spark would otherwise compute a view's columns in another order than a table's.
            .localCheckpoint(),
        Map.of("clear", "id,hours,code"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT int(code) AS k, 6 DIV hours AS h, sum(bonus / hours), sum(int(code) + 1) FROM"
            + " shifts WHERE @ GROUP BY 1, 2 ORDER BY 1, 2",
        "SELECT id, 10 DIV hours, int(code), bonus / hours FROM shifts WHERE @ ORDER BY id"
      })
  void onlyAKeptRecordFails(String sql) {
    assertFailsAsSparkDoes(sql);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(bonus) FROM shifts WHERE @ AND 10 DIV hours > 5",
        "SELECT sum(bonus) FROM shifts WHERE NOT @ OR int(code) > 1",
        "SELECT sum(CASE WHEN @ THEN int(code) END), count(*) FILTER (WHERE id > 3) FROM shifts",
        "SELECT count(10 DIV hours) FILTER (WHERE @) FROM shifts",
        "SELECT sum(bonus) FROM shifts WHERE @ GROUP BY id % 5 HAVING sum(10 DIV hours) > 0 ORDER"
            + " BY 1",
        "SELECT element_at(array('a', 'b'), 3 - hours), count(*) FROM shifts WHERE @ GROUP BY hours"
            + " ORDER BY 1",
        "SELECT hours, sum(bonus) FROM shifts WHERE @ GROUP BY hours HAVING 10 DIV hours > 5",
        "SELECT int(code) k, sum(bonus) FROM shifts WHERE @ GROUP BY 1 HAVING k > 1 ORDER BY 1",
        "SELECT sum(coalesce(int(code), bonus)) FROM shifts WHERE @",
        "SELECT id FROM shifts WHERE @ AND int(code) > 1 ORDER BY id",
        "SELECT id, CASE WHEN @ THEN 10 DIV hours END FROM shifts ORDER BY id",
        "SELECT id FROM shifts WHERE @ ORDER BY int(code), id",
        "SELECT median(bonus * int(code)) FROM shifts WHERE @"
      })
  void everyPlaceOfAQuerySparesADroppedRecord(String sql) {
    assertFailsAsSparkDoes(sql);
  }

  @Test
  void aProtectedNullSparesItsRecord() {
    Queries.withSettings(
        ANSI,
        () -> {
          Queries.assertAgrees(
              "shifts", "SELECT sum(pay / hours), sum(pay * int(code)) FROM shifts");
          Queries.assertAgrees(
              "shifts", "SELECT pay / hours, pay * int(code) FROM shifts ORDER BY id");
        });
  }

  @Test
  @Tag("slow")
  void whatSparkSkipsOrPrunesDoesNotFail() {
    Queries.withSettings(
        ANSI,
        () -> {
          Queries.assertAgrees(
              "shifts", "SELECT sum(nullif(hours, 0) * (bonus + int(code))) FROM shifts");
          Queries.assertAgrees(
              "shifts",
              "SELECT a FROM (SELECT sum(bonus) a, sum(if(even, 10 DIV hours, 0)) b FROM shifts)");
        });
  }

  @Test
  void theCountOfFailuresNeedsNoConsentAndIsExplained() {
    Queries.withSettings(
        ANSI,
        () ->
            assertThat(AuthCsher.explain(SPARK, "SELECT sum(10 DIV hours) FROM shifts WHERE good"))
                .contains("the number of records that fail the query")
                .doesNotContain("Export:"));
  }

  /** The condition 'good' drops every bad record, and 'even' keeps some. */
  private static void assertFailsAsSparkDoes(String sql) {
    Queries.withSettings(
        ANSI,
        () -> {
          assertThat(Queries.assertAgrees("shifts", sql.replace("@", "good"))).isNotEmpty();
          String failing = sql.replace("@", "even");
          assertThatThrownBy(() -> Queries.plain("shifts", failing).collectAsList()).isNotNull();
          assertThatThrownBy(() -> APPLICATION.open(AuthCsher.sql(SPARK, failing, Queries.DEFAULT)))
              .hasMessageContaining("as it would in plain Spark");
        });
  }
}
