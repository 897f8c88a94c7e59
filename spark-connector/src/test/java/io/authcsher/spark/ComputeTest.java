package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.LocalSpark.assertOpensTo;
import static io.authcsher.spark.LocalSpark.reader;
import static io.authcsher.spark.functions.he_avg;
import static io.authcsher.spark.functions.he_count;
import static io.authcsher.spark.functions.he_dot;
import static io.authcsher.spark.functions.he_greater;
import static io.authcsher.spark.functions.he_mul;
import static io.authcsher.spark.functions.he_poly;
import static io.authcsher.spark.functions.he_refresh;
import static io.authcsher.spark.functions.he_sigmoid;
import static io.authcsher.spark.functions.he_sub;
import static io.authcsher.spark.functions.he_sum;
import static io.authcsher.spark.functions.he_var;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.lake.Home;
import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class ComputeTest {
  static final Dataset<Row> PLAIN =
      SPARK
          .range(0, 3000, 1, 1)
          .selectExpr(
              "if(id % 4 = 0, NULL, int(id % 9)) AS n",
              "sin(id) * 3 AS x", "decimal(id % 2) * 2.00 + 1.25 AS y", "xxhash64(id) AS big");

  @BeforeAll
  static void write() {
    PLAIN
        .write()
        .format("authcsher")
        .option("clear", "n")
        .option("bounds.x", "-3..3")
        .option("bounds.y", "0..4")
        .option("nullable.x", false)
        .option("nullable.y", false)
        .save("compute");
  }

  static Dataset<Row> read(int depth) {
    return reader().option("depth", depth).load("compute");
  }

  @Test
  void plainOperandsDotProductsAndVariancesMatchSpark() {
    assertOpensTo(
        read(2)
            .agg(
                he_sum(he_mul(col("n"), col("x"))).as("a"),
                he_avg(he_sub(lit(1), he_mul(col("y"), lit(0.5)))).as("b"),
                he_sum(he_sub(col("x"), col("n"))).as("c"),
                he_sum(he_dot(new double[] {2, -0.5}, col("x"), col("y"))).as("d"),
                he_var(col("x")).as("e")),
        PLAIN.selectExpr(
            "sum(n * x) AS a",
            "avg(1 - double(y) / 2) AS b",
            "sum(x - n) AS c",
            "sum(2 * x - y / 2) AS d",
            "var_samp(x) AS e"));
  }

  @Test
  void polynomialsSigmoidsAndComparisonsMatchSpark() {
    Dataset<Row> blocks = read(6);
    assertOpensTo(
        blocks.agg(
            he_avg(he_poly(col("x"), 1, 0, -2, 0.5)).as("p"),
            he_avg(he_sigmoid(col("y"), 15)).as("s")),
        PLAIN.selectExpr("avg(1 - 2 * x * x + x * x * x / 2) AS p", "avg(1 / (1 + exp(-y))) AS s"));
    Row soft =
        APPLICATION
            .openWithBounds(
                blocks.agg(
                    he_avg(he_greater(col("x"), -1.5, 15)),
                    he_avg(he_greater(col("y"), col("x"), 31))))
            .first();
    assertThat(soft.getDouble(0))
        .isCloseTo(PLAIN.selectExpr("avg(int(x > -1.5))").first().getDouble(0), within(0.03));
    assertThat(soft.getDouble(2))
        .isCloseTo(PLAIN.selectExpr("avg(int(y > x))").first().getDouble(0), within(0.03));
    // For all that the consumer knows, every record lies right at the threshold.
    assertThat(soft.getDouble(3)).isBetween(0.5, 0.51);
    assertThatThrownBy(() -> APPLICATION.open(blocks.agg(he_avg(he_greater(col("x"), 2.5, 15)))))
        .hasMessageContainingAll("soft comparison", "Raise the degree");
  }

  @Test
  void tooLittleDepthFailsBeforeAnyTaskAndNamesAKey() {
    Dataset<Row> poisoned =
        read(1)
            .where("raise_error('a task ran') IS NULL")
            .withColumn("square", he_mul(col("x"), col("x")));
    assertThatThrownBy(() -> APPLICATION.open(poisoned.agg(he_var(col("square")))))
        .hasMessageContainingAll("needs a depth of 2", "ring 2^14 and depth 3");
    assertThatThrownBy(
            () ->
                APPLICATION.open(poisoned.select(he_sigmoid(he_sigmoid(col("square"), 255), 255))))
        .hasMessageContainingAll("needs a depth of 19", "--depth 19");
    assertThatThrownBy(
            () -> APPLICATION.open(read(1).select(he_var(he_refresh(he_mul(col("x"), col("x")))))))
        .hasMessageContaining("cannot bootstrap");
    assertThat(APPLICATION.open(read(0).select(he_sum(he_mul(lit(2), col("y"))))).columns())
        .containsExactly("he_sum(he_mul(2, y))");
  }

  @Test
  void oneTableIsReadUnderThreeCkksKeysAndOneBgvKey() {
    for (int depth : List.of(0, 6, 13)) {
      Home.open(LocalSpark.HOME).addKey("ring" + depth, depth);
      Row answer =
          Application.named("ring" + depth)
              .openWithBounds(
                  reader()
                      .option("application", "ring" + depth)
                      .option("depth", depth)
                      .option("precision", "approximate")
                      .load("compute")
                      .agg(he_sum(col("x"))))
              .first();
      assertThat(answer.getDouble(0))
          .isCloseTo(PLAIN.selectExpr("sum(x)").first().getDouble(0), within(answer.getDouble(1)));
    }
    Dataset<Row> twins = reader().option("application", "ring6").option("depth", 6).load("compute");
    assertThat(
            Application.named("ring6")
                .open(twins.agg(he_sum(col("y")), he_sum(he_mul(col("y"), lit(2)))))
                .first())
        .isEqualTo(RowFactory.create(6750.0, 13_500.0));

    Home.open(LocalSpark.HOME).addKey("exact", 2);
    Dataset<Row> exact =
        reader()
            .option("application", "exact")
            .option("precision", "exact")
            .option("depth", 1)
            .load("compute");
    Row sums =
        Application.named("exact")
            .open(
                exact.agg(
                    he_sum(col("big")), he_sum(he_mul(col("big"), col("y"))), he_count(col("y"))))
            .first();
    assertThat(sums)
        .isEqualTo(
            PLAIN
                .selectExpr(
                    "sum(CAST(big AS decimal(20, 0)))",
                    "sum(big * CAST(y AS decimal(3, 2)))",
                    "count(y)")
                .first());
    assertThat(Application.named("exact").open(exact.select("y")).first().<BigDecimal>getList(0))
        .startsWith(new BigDecimal("1.25"), new BigDecimal("3.25"));
  }
}
