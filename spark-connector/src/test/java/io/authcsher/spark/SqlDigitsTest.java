package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.Queries.DEFAULT;
import static io.authcsher.spark.Queries.RELEASED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.InvalidInputException;
import java.math.BigDecimal;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the corners of Spark's arithmetic: rounding, overflow, zero divisors, dates and times. */
@Tag("heavy")
class SqlDigitsTest {
  private static final String ANSI = "spark.sql.ansi.enabled";

  @BeforeAll
  static void store() {
    Queries.store(
        "corners",
        SPARK.sql(
            """
            SELECT id, team, DATE(day) day, DOUBLE(zero) zero, n, big, CAST(cents AS DECIMAL(7, 2)) cents,
              CAST(cents AS DECIMAL(18, 2)) amount, CAST(huge AS DECIMAL(38, 0)) huge, FLOAT(cents) single,
              TIMESTAMP(day || ' 23:30:00Z') seen, DATE(day) born
            FROM VALUES
              (1, 'a', '1582-10-10', '0.0', 4, 9000000000000000000L, 0.01, repeat('9', 38)),
              (2, 'a', '1582-10-10', '-0.0', 4, 9000000000000000000L, 0.02, repeat('9', 38)),
              (3, 'b', '2024-02-29', 'NaN', 4, -7L, -731.25, '1'),
              (4, 'b', '2024-02-29', 'NaN', 4, NULL, 99999.99, '1'),
              (5, 'b', NULL, NULL, 5, 3L, 0.05, '2'),
              (6, 'é', '0001-01-01', '1.5', NULL, 0L, NULL, NULL),
              (7, 'Z', '1970-01-01', '1.5', 17, 1L, 0.50, '0')
              AS t(id, team, day, zero, n, big, cents, huge)
            """),
        Map.of("clear", "id,team,day,zero"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT team, avg(cents), avg(amount), avg(n), sum(cents / 4), sum(amount * amount), sum(n)"
            + " / 3, sum(cents) / count(n) FROM corners GROUP BY team ORDER BY team",
        "SELECT team, stddev(n), var_pop(n), covar_samp(n, id), regr_slope(id, n), regr_r2(n, id),"
            + " regr_r2(id, n) FROM corners GROUP BY team ORDER BY team DESC",
        "SELECT team, try_sum(big), try_sum(huge), try_avg(huge), try_divide(sum(n), sum(n) - 8)"
            + " FROM corners GROUP BY team ORDER BY 2 NULLS LAST, 1",
        "SELECT avg(n) = 4.2, floor(avg(n)), ceil(-avg(cents)), bround(sum(cents), 1), sum(n) % 4,"
            + " sum(n) DIV 4, string(sum(amount)), nullif(sum(n), 21) FROM corners WHERE id < 6",
        "SELECT string(zero), zero, sum(n), max(id) FROM corners GROUP BY zero ORDER BY zero",
        "SELECT string(day), sum(n), string(max(day)) FROM corners GROUP BY day ORDER BY day",
        "SELECT id, cents / 7, amount / id, sqrt(n), -big, string(born), single, single * 3, huge"
            + " FROM corners ORDER BY id",
        "SELECT id, cents, n, abs(cents), round(cents / n, 3), ln(cents), cents > n,"
            + " greatest(cents, n) FROM corners ORDER BY abs(cents), id"
      })
  void agreesWithSparkInBothModes(String sql) {
    for (String ansi : new String[] {"true", "false"}) {
      Queries.withSettings(Map.of(ANSI, ansi), () -> Queries.assertAgrees("corners", sql));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT team, sum(big) FROM corners GROUP BY team ORDER BY team",
        "SELECT team, sum(huge) FROM corners GROUP BY team ORDER BY team",
        "SELECT team, avg(huge) FROM corners GROUP BY team ORDER BY team",
        "SELECT sum(cents) / (sum(n) - 38) FROM corners",
        "SELECT CAST(sum(cents) AS TINYINT) FROM corners"
      })
  void whatFailsInAnsiModeFailsInOpenAndShowsNoValue(String sql) {
    Dataset<Row> strict = AuthCsher.sql(SPARK, sql, DEFAULT);
    assertThatThrownBy(() -> Queries.plain("corners", sql).collectAsList())
        .hasMessageFindingMatch("OVERFLOW|DIVIDE_BY_ZERO|OUT_OF_RANGE");
    Queries.withSettings(
        Map.of(ANSI, "false"),
        () -> {
          Queries.assertAgrees("corners", sql);
          assertThatThrownBy(() -> APPLICATION.open(strict))
              .isInstanceOf(InvalidInputException.class)
              .hasMessageContaining("wider type")
              .hasMessageNotContaining("99")
              .hasNoCause();
        });
  }

  @Test
  void aDateKeyKeepsADayThatTheOldCalendarLacks() {
    Queries.withSettings(
        Map.of("spark.sql.datetime.java8API.enabled", "true"),
        () ->
            assertThat(
                    Queries.assertAgrees(
                        "corners", "SELECT day, sum(n) FROM corners GROUP BY day ORDER BY day"))
                .extracting(row -> String.valueOf(row.get(0)))
                .contains("1582-10-10"));
  }

  @Test
  void theRemainderRunsInTheTimeZoneOfTheCompilingSession() {
    String sql = "SELECT string(date(seen)) FROM corners WHERE id = 3";
    Dataset<?>[] compiled = new Dataset<?>[1];
    Queries.withSettings(
        Map.of("spark.sql.session.timeZone", "Asia/Tokyo"),
        () -> compiled[0] = AuthCsher.sql(SPARK, sql, RELEASED));
    Queries.withSettings(
        Map.of("spark.sql.session.timeZone", "UTC"),
        () ->
            assertThat(APPLICATION.open(compiled[0].toDF()).first().get(0))
                .isEqualTo("2024-03-01"));
  }

  @Test
  void releasedRecordsTakeAnyBuiltInFilterAndOrder() {
    assertThat(
            Queries.assertAgrees(
                "corners",
                "SELECT id, round(cents, 1), floor(n / 3), year(born), CASE WHEN id <> 3 THEN"
                    + " abs(cents) * (1 / (id - 3)) END FROM corners WHERE cents < n ORDER BY big"
                    + " DESC, id LIMIT 4",
                RELEASED))
        .hasSize(4);
  }

  @Test
  void anInterceptFarBelowTheMeansKeepsItsDigits() {
    Queries.store(
        "meter",
        SPARK.sql(
            "SELECT t, t * 0.07 + 0.01 AS cost FROM VALUES (1700000001), (1700000002), (1700000005)"
                + " AS v(t)"),
        Map.of());
    String sql = "SELECT regr_intercept(cost, t), regr_intercept(t, 5) FROM meter";
    assertThat(APPLICATION.open(AuthCsher.sql(SPARK, sql, DEFAULT)).first())
        .isEqualTo(RowFactory.create(0.01, null));
  }

  @Test
  void aTableWithoutFilesMayHaveAColumnSelectedTwice() {
    SPARK.sql("CREATE TABLE unused (n INT) USING authcsher");
    Dataset<Row> opened =
        APPLICATION.open(AuthCsher.sql(SPARK, "SELECT n, n FROM unused", DEFAULT));
    assertThat(opened.columns()).containsExactly("n", "n");
    assertThat(opened.collectAsList()).isEmpty();
  }

  @Test
  void aTableWithNothingDeclaredGivesEveryCent() {
    SPARK.sql(
        "CREATE TABLE payments (id BIGINT, amount DECIMAL(18,2), qty INT) USING authcsher OPTIONS"
            + " (clear 'id')");
    SPARK.sql("INSERT INTO payments VALUES (1, 731.25, 3), (2, 0.99, 4)");
    assertThat(
            APPLICATION
                .open(AuthCsher.sql(SPARK, "SELECT sum(amount), sum(qty) FROM payments", DEFAULT))
                .first())
        .isEqualTo(RowFactory.create(new BigDecimal("732.24"), 7L));
  }
}
