package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.APPLICATION;
import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.LocalSpark.reader;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.ml.classification.DecisionTreeClassificationModel;
import org.apache.spark.ml.classification.DecisionTreeClassifier;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.classification.NaiveBayes;
import org.apache.spark.ml.classification.RandomForestClassificationModel;
import org.apache.spark.ml.classification.RandomForestClassifier;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.regression.DecisionTreeRegressionModel;
import org.apache.spark.ml.regression.DecisionTreeRegressor;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("heavy")
class ScorerTest {
  static final Samples SMALL = new Samples(4, 600);

  /** Uniform features from -1 to 1, stored once, with a label that depends on several. */
  static final class Samples {
    final String[] names;
    final Dataset<Row> training;
    final List<Vector> vectors;
    final double[] lows;
    final double[] highs;

    Samples(int features, int count) {
      names = IntStream.range(0, features).mapToObj(i -> "f" + i).toArray(String[]::new);
      Dataset<Row> data =
          SPARK
              .range(0, count, 1, 1)
              .selectExpr(
                  IntStream.range(0, features)
                      .mapToObj(i -> "hash(id, " + i + ") / 2147483648 AS f" + i)
                      .toArray(String[]::new));
      data.write()
          .format("authcsher")
          .option("batched", false)
          .options(
              Arrays.stream(names)
                  .collect(Collectors.toMap(name -> "bounds." + name, name -> "-1..1")))
          .options(
              Arrays.stream(names)
                  .collect(Collectors.toMap(name -> "nullable." + name, name -> "false")))
          .save("samples" + features);
      training =
          new VectorAssembler()
              .setInputCols(names)
              .setOutputCol("features")
              .transform(
                  data.selectExpr("*", "double(" + String.join(" + ", names) + " > 0) AS label"))
              .cache();
      vectors =
          training.select("features").collectAsList().stream()
              .map(row -> row.<Vector>getAs(0))
              .toList();
      lows = DoubleStream.generate(() -> -1).limit(features).toArray();
      highs = DoubleStream.generate(() -> 1).limit(features).toArray();
    }

    void assertScores(Scorer scorer, double tolerance, ToDoubleFunction<Vector> expected) {
      assertScores(scorer, tolerance, expected, expected);
    }

    /** The scores are near the expected ones, and within their bound of the model's own. */
    void assertScores(
        Scorer scorer,
        double tolerance,
        ToDoubleFunction<Vector> expected,
        ToDoubleFunction<Vector> model) {
      Column score =
          scorer.score(Arrays.stream(names).map(name -> col(name)).toArray(Column[]::new));
      List<Row> rows =
          APPLICATION
              .openWithBounds(
                  reader()
                      .option("depth", scorer.depth())
                      .load("samples" + names.length)
                      .select(score))
              .collectAsList();
      assertThat(
              rows.stream()
                  .flatMap(row -> row.<Double>getList(0).stream())
                  .mapToDouble(Double::doubleValue)
                  .toArray())
          .containsExactly(vectors.stream().mapToDouble(expected).toArray(), within(tolerance))
          .containsExactly(
              vectors.stream().mapToDouble(model).toArray(), within(rows.get(0).getDouble(1)));
    }

    ToDoubleFunction<Vector> soft(Scorer scorer) {
      return vector -> scorer.scoreInClear(vector.toArray(), lows, highs);
    }
  }

  @Test
  void theExperimentOfThePaper() {
    Samples samples = new Samples(46, 16_384);
    DecisionTreeClassificationModel tree =
        new DecisionTreeClassifier()
            .setMaxDepth(4)
            .fit(
                samples.training.selectExpr(
                    "features", "double(f0 + f9 + f20 + f33 + f45 > 0) AS label"));
    assertThat(tree.depth()).isEqualTo(4);
    Scorer scorer = Scorer.of(tree).withDegree(8);
    samples.assertScores(
        scorer, 1e-6, samples.soft(scorer), vector -> tree.predictProbability(vector).apply(1));
  }

  @Test
  void linearRegression() {
    LinearRegressionModel model = new LinearRegression().fit(SMALL.training);
    SMALL.assertScores(Scorer.of(model), 1e-6, model::predict);
  }

  @Test
  void logisticRegression() {
    LogisticRegressionModel model = new LogisticRegression().setRegParam(0.05).fit(SMALL.training);
    SMALL.assertScores(
        Scorer.of(model).withLabel(0), 1e-4, vector -> model.predictProbability(vector).apply(0));
    SMALL.assertScores(
        Scorer.of(model).withMargin(), 1e-5, vector -> model.predictRaw(vector).apply(1));
  }

  @Test
  void aForestScoresAsItsSoftSelfAndSharpensToTheHardOne() {
    RandomForestClassificationModel forest =
        new RandomForestClassifier().setNumTrees(3).setMaxDepth(2).setSeed(1).fit(SMALL.training);
    SMALL.assertScores(
        Scorer.of(forest).withDegree(3),
        1e-5,
        SMALL.soft(Scorer.of(forest).withDegree(3)),
        vector -> forest.predictProbability(vector).apply(1));
    assertSharpensTo(Scorer.of(forest), vector -> forest.predictProbability(vector).apply(1));
    DecisionTreeRegressionModel tree =
        new DecisionTreeRegressor().setMaxDepth(3).setLabelCol("f2").fit(SMALL.training);
    assertSharpensTo(Scorer.of(tree), tree::predict);
  }

  @Test
  void whatCannotBeScoredIsNamed() {
    assertThatThrownBy(
            () -> Scorer.of(new NaiveBayes().setModelType("gaussian").fit(SMALL.training)))
        .hasMessageContaining("NaiveBayesModel cannot be scored");
    Scorer tree = Scorer.of(new DecisionTreeClassifier().setMaxDepth(1).fit(SMALL.training));
    assertThatThrownBy(() -> tree.score(col("f0"))).hasMessageContaining("4 features");
    assertThatThrownBy(() -> tree.withLabel(2)).hasMessageContaining("no class 2");
  }

  private static void assertSharpensTo(Scorer scorer, ToDoubleFunction<Vector> hard) {
    ToDoubleFunction<Vector> sharp = SMALL.soft(scorer.withDegree(255));
    assertThat(
            SMALL.vectors.stream()
                .mapToDouble(
                    vector -> Math.abs(sharp.applyAsDouble(vector) - hard.applyAsDouble(vector)))
                .average()
                .orElseThrow())
        .isLessThan(0.02);
  }
}
