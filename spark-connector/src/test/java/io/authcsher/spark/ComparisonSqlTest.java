package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Comparisons of protected columns that have no buckets. */
@Tag("heavy")
class ComparisonSqlTest {
  @BeforeAll
  static void store() {
    Queries.store(
        "claims",
        SPARK
            .range(400)
            .selectExpr(
                "int(id) AS id",
                "if(id % 11 = 0, NULL, int(id % 7) - 2) AS quota",
                "date_add(DATE '1970-01-01', int(id % 9)) AS due",
                "CASE id WHEN 7 THEN 1e308 WHEN 8 THEN double('NaN') WHEN 9 THEN double('-inf')"
                    + " ELSE (id % 10) / 10 END AS cutoff",
                "int(pmod(hash(id), 90)) AS age",
                "if(id % 5 = 0, NULL, int(pmod(hash(id, 1), 4)) - 1) AS grade",
                "int(pmod(hash(id, 2), 4)) - 1 AS mark",
                "cast(if(id % 6 = 0, NULL, pmod(hash(id, 3), 40) / 4 - 3) AS decimal(8, 2)) AS"
                    + " cost",
                "date_add(DATE '1970-01-01', int(pmod(hash(id, 4), 9))) AS paid",
                "timestamp_micros(1700000000000000 + id % 3) AS seen",
                "pmod(hash(id, 5), 10) * 0.1d AS level",
                "float(pmod(hash(id, 6), 10) / 10) AS dose",
                "element_at(array('flu', 'cold', NULL), int(id % 3) + 1) AS illness"),
        Map.of(
            "clear",
            "id,quota,due,cutoff",
            "bounds.grade",
            "-1..2",
            "bounds.mark",
            "-1..2",
            "categories.illness",
            "flu,cold,rare"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count_if(grade <> 0), count_if(NOT grade <= quota), sum(abs(grade)) FROM claims"
            + " WHERE id > 9",
        "SELECT grade, max(illness) FROM claims GROUP BY grade ORDER BY grade"
      })
  void narrowColumnsAgreeWithSpark(String sql) {
    assertThat(Queries.assertAgrees("claims", sql)).isNotEmpty();
  }

  @Test
  void aClearConditionSparesAComparisonItsDivisionByZero() {
    Queries.withSettings(
        Map.of("spark.sql.ansi.enabled", "true"),
        () -> {
          Queries.assertAgrees(
              "claims",
              "SELECT count_if(quota <> 0 AND mark IS NOT NULL AND grade < 2 DIV quota),"
                  + " count_if(quota = 0 OR grade < 3 DIV quota), max(grade < 4 DIV quota) FILTER"
                  + " (WHERE quota <> 0) FROM claims");
          Queries.assertAgrees(
              "claims",
              "SELECT CASE WHEN quota <> 0 THEN CASE WHEN grade < 2 DIV quota THEN 'low' ELSE"
                  + " 'high' END END k, count(*) FROM claims GROUP BY 1 ORDER BY 1");
        });
  }

  /** At 00:01 on 7 November 2010, the clocks there went back to 23:01 on the day before. */
  @Test
  @Tag("slow")
  void aDateThatRepeatsIsTestedAsSparkTestsIt() {
    Queries.withSettings(
        Map.of("spark.sql.session.timeZone", "America/St_Johns"),
        () -> {
          Queries.store(
              "nights",
              SPARK.range(-2, 3).selectExpr("timestamp_seconds(1289097030 + id * 2400) AS at"),
              Map.of("buckets.at", "2010-11-06 12:00:00,2010-11-07 00:00:00,2010-11-07 12:00:00"));
          Queries.assertAgrees(
              "nights", "SELECT count_if(datediff(at, DATE '2010-11-07') >= 0) FROM nights");
        });
  }

  /** The least byte rounds to -130 and the greatest to 130, and both wrap around. */
  @Test
  @Tag("slow")
  void aFunctionThatWrapsAroundIsTestedAsSparkTestsIt() {
    Queries.store("bytes", SPARK.range(-128, 128).selectExpr("tinyint(id) AS x"), Map.of());
    Queries.withSettings(
        Map.of("spark.sql.ansi.enabled", "false"),
        () -> Queries.assertAgrees("bytes", "SELECT sum(x) FROM bytes WHERE round(x, -1) > 0"));
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id % 2 AS odd, count(*), sum(age) FROM claims WHERE age > 42 GROUP BY 1 ORDER BY 1",
        "SELECT count_if(grade = mark OR quota IS NULL), min(mark), count(DISTINCT grade) FROM"
            + " claims",
        "SELECT id, sign(grade), least(grade, 1), CASE WHEN mark < 1 THEN 'low' END FROM claims"
            + " WHERE id < 30 ORDER BY id",
        "SELECT avg(cost) FROM claims WHERE cost BETWEEN -0.25 AND 4.501 AND NOT age IN (3, 17)",
        "SELECT count_if(paid <= due), count_if(year(paid) = 1970 AND paid > DATE '1970-01-04'),"
            + " count_if(cost <=> quota) FROM claims",
        "SELECT count_if(seen > timestamp_micros(1700000000000001)) FROM claims",
        "SELECT count_if(level <= 0.3), count_if(level < cutoff) FROM claims",
        "SELECT count_if(dose > 0.1), count_if(dose >= cutoff) FROM claims",
        "SELECT sum(greatest(grade, mark, quota)), sum(abs(grade - mark)), count_if(coalesce(grade,"
            + " 2) > quota) FROM claims",
        "SELECT age DIV 40 AS band, count(*) FROM claims GROUP BY 1 ORDER BY 1",
        "SELECT CASE WHEN age < 30 AND grade > 0 THEN 'a' WHEN mark = 2 THEN illness END k,"
            + " count(*) FROM claims GROUP BY 1 ORDER BY 1"
      })
  void everyKindOfComparisonAgreesWithSpark(String sql) {
    assertThat(Queries.assertAgrees("claims", sql)).isNotEmpty();
  }

  @Test
  void aFunctionThatFallsAndRisesMeetsAClearColumn() {
    assertAgreesEncrypted(
        "SELECT count_if(abs(grade) < quota), count_if(quota = mark * 2) FROM claims");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count_if(age > mark), count_if(grade >= age) FROM claims",
        "SELECT count_if(abs(cost) >= quota), count_if(date_add(paid, 2) <= due) FROM claims",
        "SELECT count_if(sqrt(age) / 10 < cutoff), count_if(ln(grade) <=> cutoff) FROM claims",
        "SELECT count_if(abs(dose - 0.5) > cutoff) FROM claims",
        "SELECT count_if(abs(mark - quota) < 2), count_if(id - grade >= quota * 50) FROM claims"
      })
  void functionsAndColumnsOfOtherWidthsStayEncrypted(String sql) {
    assertAgreesEncrypted(sql);
  }

  private static void assertAgreesEncrypted(String sql) {
    assertThat(AuthCsher.explain(SPARK, sql)).doesNotContain("(protected)");
    assertThat(Queries.assertAgrees("claims", sql).get(0).getLong(0)).isPositive();
  }
}
