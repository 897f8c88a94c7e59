package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.Queries.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks that a user who declares no bounds gets every digit, however wide the columns are. */
@Tag("heavy")
class UndeclaredTablesTest {
  @Test
  void oneSmallIntegerIsNotLostInTheRangeOfItsType() {
    SPARK.sql("CREATE TABLE lone (n INT) USING authcsher");
    SPARK.sql("INSERT INTO lone VALUES (17)");
    assertThat(APPLICATION.open(AuthCsher.sql(SPARK, "SELECT sum(n) FROM lone", DEFAULT)).first())
        .isEqualTo(RowFactory.create(17L));
  }

  @Test
  void aSmallGroupKeepsItsDeviationBesideALargeBonus() {
    Queries.store(
        "bonuses",
        SPARK
            .range(1000)
            .selectExpr(
                "if(id < 3, 'small', 'large') AS team",
                "cast(if(id < 3, 500 + 1143.70 * id, 90000 * id) AS DECIMAL(12, 2)) AS bonus"),
        Map.of("clear", "team"));
    List<Row> teams =
        Queries.assertAgrees(
            "bonuses", "SELECT team, stddev(bonus) FROM bonuses GROUP BY team ORDER BY team DESC");
    // The deviation of three evenly spaced values is their spacing.
    assertThat(teams.get(0).getDouble(1)).isCloseTo(1143.70, within(1e-10));
  }

  @Test
  void aFewFlaggedRecordsKeepTheirCentsBesideALargeAmount() {
    Queries.store(
        "payouts",
        SPARK
            .range(5000)
            .selectExpr(
                "id IN (1, 2001, 4999) AS flagged",
                "cast(if(id = 7, 9876543210987654.32, id * 0.01) AS DECIMAL(18, 2)) AS amount"),
        Map.of());
    assertThat(Queries.assertAgrees("payouts", "SELECT sum(amount) FROM payouts WHERE flagged"))
        .containsExactly(RowFactory.create(new BigDecimal("70.01")));
  }

  @Test
  void aHundredThousandGroupsEachGetTheirSum() {
    Queries.store(
        "purchases",
        SPARK.range(250_000).selectExpr("pmod(id * 7919, 100000) AS customer", "hash(id) AS cents"),
        Map.of("clear", "customer"));
    assertThat(
            Queries.assertAgrees(
                "purchases", "SELECT customer, sum(cents) FROM purchases GROUP BY 1 ORDER BY 1"))
        .hasSize(100_000);
  }

  @Test
  @Tag("slow")
  void theAverageOfTwentyMillionIntegersIsSparksDouble() {
    Queries.store("samples", SPARK.range(20_000_000).selectExpr("hash(id) AS n"), Map.of());
    String sql = "SELECT avg(n) FROM samples";
    // Every running sum is a whole number below 2^53, so Spark's double is exact too.
    assertThat(APPLICATION.open(AuthCsher.sql(SPARK, sql, DEFAULT)).first())
        .isEqualTo(Queries.plain("samples", sql).first());
  }
}
