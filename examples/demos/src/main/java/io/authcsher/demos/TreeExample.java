package io.authcsher.demos;

import static org.apache.spark.sql.functions.col;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.cli.input.InputOptions;
import io.authcsher.lake.Home;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Setup;
import io.authcsher.spark.Application;
import io.authcsher.spark.Scorer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.ml.classification.DecisionTreeClassificationModel;
import org.apache.spark.ml.classification.DecisionTreeClassifier;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "tree",
    description = "Train a decision tree with MLlib, and score encrypted records with it.")
final class TreeExample extends Subcommand implements Callable<Integer> {
  private static final String TABLE = "samples";

  @Mixin private final SampleFile file = new SampleFile();

  @Option(
      names = "--degree",
      paramLabel = "N",
      description = "Of each split's polynomial. Default: 63.")
  private int degree = 63;

  @Mixin private final InputOptions input = new InputOptions();

  @Override
  public Integer call() throws IOException {
    Samples samples = file.read(input, err()).orElseGet(() -> Samples.generated(2000, 8));
    Path folder = Files.createTempDirectory("authcsher-example");
    try (SparkSession spark = LocalSession.start(Settings.of(folder))) {
      List<Row> rows =
          IntStream.range(0, samples.labels().size())
              .mapToObj(
                  i ->
                      RowFactory.create(
                          samples.labels().get(i), Vectors.dense(samples.features().get(i))))
              .toList();
      StructType schema =
          new StructType()
              .add("label", DataTypes.DoubleType)
              .add("features", SQLDataTypes.VectorType());
      DecisionTreeClassificationModel tree =
          new DecisionTreeClassifier().setMaxDepth(4).fit(spark.createDataFrame(rows, schema));
      Scorer scorer = Scorer.of(tree).withDegree(degree);
      say(
          "1. MLlib trained a tree of depth %d, with %d splits, on %,d plain records of %d"
              + " features.",
          tree.depth(), tree.numNodes() / 2, rows.size(), tree.numFeatures());
      Setup.createHome(Settings.of(folder), Setup.DEFAULT_APPLICATION, scorer.depth());
      samples.store(Home.open(folder).producer(), TABLE);
      say(
          "2. A producer stored the records as shares, and the application made a key of depth %d.",
          scorer.depth());
      long start = System.nanoTime();
      List<Double> scores = score(spark, scorer, samples);
      say(
          "3. Spark scored the ciphertexts, with splits of degree %d, in %.1f seconds.",
          degree, (double) (System.nanoTime() - start) / 1e9);
      report(samples, scores, tree, scorer);
      return 0;
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private static List<Double> score(SparkSession spark, Scorer scorer, Samples samples) {
    Dataset<Row> blocks =
        spark.read().format("authcsher").option("depth", scorer.depth()).load(TABLE);
    Column score =
        scorer.score(samples.names().stream().map(name -> col(name)).toArray(Column[]::new));
    return Application.named(Setup.DEFAULT_APPLICATION)
        .open(blocks.select(score))
        .collectAsList()
        .stream()
        .flatMap(row -> row.<Double>getList(0).stream())
        .toList();
  }

  private void report(
      Samples samples, List<Double> scores, DecisionTreeClassificationModel tree, Scorer scorer) {
    double[] lows = samples.lows();
    double[] highs = samples.highs();
    double distance = 0;
    int agreeing = 0;
    for (int i = 0; i < scores.size(); i++) {
      double[] features = samples.features().get(i);
      distance =
          Math.max(distance, Math.abs(scores.get(i) - scorer.scoreInClear(features, lows, highs)));
      agreeing += (scores.get(i) > 0.5) == (tree.predict(Vectors.dense(features)) == 1) ? 1 : 0;
    }
    say("   The verified scores are within %.0e of the same soft tree in the clear.", distance);
    say(
        "   They agree with the hard tree on %d of %d records: %.1f%%.",
        agreeing, scores.size(), 100.0 * agreeing / scores.size());
  }
}
