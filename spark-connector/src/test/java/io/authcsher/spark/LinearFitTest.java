package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.Queries.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.ml.regression.LinearRegressionSummary;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class LinearFitTest {
  @BeforeAll
  static void store() {
    Queries.store(
        "houses",
        SPARK
            .range(200)
            .selectExpr(
                "int(pmod(hash(id), 50)) AS a",
                "cast(pmod(hash(id, 1), 999) / 100 AS decimal(5, 2)) AS b",
                "element_at(array('flat', 'row', 'villa', NULL), pmod(hash(id, 3), 4) + 1) AS kind",
                "int(pmod(hash(id, 4), 3)) AS zone",
                "id")
            .selectExpr(
                "a",
                "b",
                "kind",
                "zone",
                "cast(a / 5 - b + if(kind = 'villa', 4, 0) + pmod(hash(id, 2), 40) AS decimal(8,"
                    + " 2)) AS y"),
        Map.of(
            "categories.kind",
            "flat,row,villa",
            "categories.zone",
            "0,1,2",
            "batched",
            "false",
            "nullable.a",
            "false",
            "nullable.b",
            "false",
            "nullable.y",
            "false",
            "nullable.zone",
            "false"));
  }

  @Test
  void aFitWithProtectedCategoriesHasMllibsSummary() {
    Dataset<Row> moments =
        opened(
            LinearFit.moments(
                houses().withColumnRenamed("kind", "type"), "y", "a", "type", "b", "zone"));

    for (double penalty : List.of(0.0, 5.0)) {
      LinearFit fit = LinearFit.of(moments, penalty);
      assertThat(summaryOf(fit).terms())
          .containsExactly("a", "type=row", "type=villa", "b", "zone");
      assertMatches(
          fit,
          mllib(penalty, "kind IS NOT NULL", "a", "kind = 'row'", "kind = 'villa'", "b", "zone"));
    }

    Dataset<Row> older =
        moments.selectExpr(
            Stream.of(moments.columns())
                .filter(name -> name.matches("(mean|covariance).*"))
                .toArray(String[]::new));
    LinearFit whole = LinearFit.of(moments, 0);
    assertThat(LinearFit.of(older, 0))
        .isEqualTo(new LinearFit(whole.coefficients(), whole.intercept(), null));
  }

  @Test
  void categoriesWithoutRecordsAreNotFittedEvenIfOneIsTheReference() {
    LinearFit fit =
        LinearFit.of(
            opened(
                LinearFit.moments(
                    houses(), "y", List.of("zone"), Map.of("zone", List.of("7", "8", "2", "0")))),
            0);

    assertThat(summaryOf(fit).terms()).containsExactly("zone=8", "zone=2", "zone=0");
    assertThat(fit.coefficients()).startsWith(0.0, 0.0);
    assertThat(summaryOf(fit).pValues()).startsWith(Double.NaN, Double.NaN);
    assertMatches(fit, mllib(0, "zone <> 1", "zone = 0"));
  }

  @Test
  void aFitWithNothingToSpareHasNoErrors() {
    Dataset<Row> two = SPARK.sql("SELECT * FROM VALUES (1, 3), (2, 5) AS t(x, y)");
    LinearFit fit = LinearFit.of(LinearFit.moments(two, "y", "x"), 0);

    assertThat(fit.coefficients()).containsExactly(2.0);
    assertThat(summaryOf(fit).r2()).isEqualTo(1);
    assertThat(summaryOf(fit).pValues()).containsExactly(Double.NaN, Double.NaN);
  }

  @Test
  void listsOfCategoriesAreChecked() {
    Map.of(
            "no feature", Map.of("kind", List.of("flat", "row")),
            "at least two", Map.of("zone", List.of("1")),
            "once", Map.of("zone", List.of("1", "2", "1")),
            "1 to 100", Map.of("zone", IntStream.range(0, 102).mapToObj(String::valueOf).toList()))
        .forEach(
            (problem, listed) ->
                assertThatThrownBy(() -> LinearFit.moments(houses(), "y", List.of("zone"), listed))
                    .hasMessageContaining(problem));
  }

  /** Compares the terms that were fitted, which must be the last ones. */
  private static void assertMatches(LinearFit fit, LinearRegressionModel model) {
    LinearFit.Summary ours = summaryOf(fit);
    LinearRegressionSummary theirs = model.summary();
    assertEndsWith(fit.coefficients(), model.coefficients().toArray());
    assertEndsWith(ours.standardErrors(), theirs.coefficientStandardErrors());
    assertEndsWith(ours.tValues(), theirs.tValues());
    assertEndsWith(ours.pValues(), theirs.pValues());
    assertEndsWith(
        List.of(fit.intercept(), ours.r2(), ours.adjustedR2(), ours.rootMeanSquaredError()),
        model.intercept(),
        theirs.r2(),
        theirs.r2adj(),
        theirs.rootMeanSquaredError());
    assertThat(ours.records()).isEqualTo(theirs.numInstances());
    assertThat(ours.degreesOfFreedom()).isEqualTo(theirs.degreesOfFreedom());
  }

  private static void assertEndsWith(List<Double> ours, double... theirs) {
    assertThat(
            ours.stream()
                .skip(ours.size() - theirs.length)
                .mapToDouble(Double::doubleValue)
                .toArray())
        .containsExactly(theirs, within(1e-9));
  }

  private static LinearRegressionModel mllib(double penalty, String where, String... terms) {
    Dataset<Row> plain =
        SPARK
            .table("plain_houses")
            .where(where)
            .selectExpr(
                Stream.concat(
                        Stream.of("y"),
                        IntStream.range(0, terms.length)
                            .mapToObj(at -> "double(%s) AS x%s".formatted(terms[at], at)))
                    .toArray(String[]::new));
    return new LinearRegression()
        .setRegParam(penalty)
        .setLabelCol("y")
        .fit(
            new VectorAssembler()
                .setInputCols(plain.drop("y").columns())
                .setOutputCol("features")
                .transform(plain));
  }

  private static LinearFit.Summary summaryOf(LinearFit fit) {
    return Objects.requireNonNull(fit.summary());
  }

  private static Dataset<Row> houses() {
    return AuthCsher.table(SPARK, "houses");
  }

  /** A study's moments must be able to leave the consumer without a release. */
  private static Dataset<Row> opened(Dataset<Row> query) {
    assertThat(AuthCsher.explain(query)).doesNotContain("Export:");
    return APPLICATION.open(AuthCsher.compile(query, DEFAULT));
  }

  @Test
  @Tag("slow")
  void aWideTableThatAllowsNullsIsFittedIfItHasNone() {
    String[] features = IntStream.range(0, 7).mapToObj(at -> "f" + at).toArray(String[]::new);
    Dataset<Row> wide =
        SPARK
            .range(0, 40, 1, 1)
            .selectExpr(
                Stream.concat(
                        Stream.of("id"),
                        Arrays.stream(features)
                            .map(name -> "pmod(hash(id, '%s'), 9) AS %<s".formatted(name)))
                    .toArray(String[]::new));
    wide.selectExpr("*", "if(id = 0, NULL, 3 * f2 + 1) AS y")
        .write()
        .format("authcsher")
        .option("clear", "id")
        .save("wide_fit");
    Dataset<Row> records = AuthCsher.table(SPARK, "wide_fit");
    assertThat(
            LinearFit.of(opened(LinearFit.moments(records.where("id > 0"), "y", features)), 0)
                .coefficients()
                .get(2))
        .isCloseTo(3, within(1e-9));
    assertThatThrownBy(() -> LinearFit.of(opened(LinearFit.moments(records, "y", features)), 0))
        .hasMessageContaining("'y' has NULLs");
  }
}
