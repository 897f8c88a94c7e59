package io.authcsher.bench;

import io.authcsher.he.Engine;
import io.authcsher.lake.internal.home.Config;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;

/** The figures that the project holds itself to. */
final class Targets {
  record Row(String measure, double measured, String target, boolean met) {}

  private final Figures figures;
  private final List<Row> rows = new ArrayList<>();

  private Targets(Figures figures) {
    this.figures = figures;
  }

  /** Those that this run has measured. */
  static List<Row> of(Figures figures) {
    Targets all = new Targets(figures);
    all.belowBaseline("retrieval", "Retrieval.sum " + Config.nameOf(Engine.fastest()), 30);
    all.belowBaseline("through Spark, HTTP and S3", "Spark.marginal", 20);
    all.belowBaseline("retrieval with AVX2", "Retrieval.sum avx2", 10);
    all.belowBaseline("unbatched retrieval", "Unbatched.sum", 5);
    all.belowBaseline("share, tag and encrypt", "Steps.shareAndTag batched", 200);
    all.atMost(
        "write through Spark, times Parquet's",
        all.ratio("Spark.write inferred", "Spark.write parquet"),
        1.5);
    all.atMost("wire bytes per value", figures.get("Wire.bytes"), 215);
    all.atMost(
        "time per value at 200 million, times that at 20",
        all.ratio("Spark.wall 200", "Spark.wall 20"),
        1.1);
    all.atMost("keeper's memory, MB", all.larger("Spark.keeper"), 512);
    all.atMost("native memory per task, MB", all.larger("Spark.task"), 512);
    all.atLeast("two cores, times one", figures.get("Spark.cores"), 1.7);
    all.atLeast(
        "tree, times faster than plain OpenFHE", all.ratio("Baseline.tree", "Scoring.tree"), 2);
    all.atLeast(
        "the same with retrieving its features",
        all.ratio("Baseline.verifiedTree", "Scoring.verifiedTree"),
        2);
    all.atMost(
        "small query, times plain Spark's", all.ratio("Query.authcsher", "Query.parquet"), 2);
    DoubleSummaryStatistics grouped =
        Stream.of(10, 200, 100_000)
            .mapToDouble(groups -> figures.get("Sql.cpu sum in " + groups))
            .summaryStatistics();
    all.atMost(
        "sums in 10, 200 and 100,000 groups, slowest times fastest",
        grouped.getMax() / grouped.getMin(),
        2);
    all.atMost(
        "a sum of 3,000 partitions, times that of one",
        all.ratio("Sql.cpu sum of partitions", "Sql.cpu sum"),
        3);
    for (String step : List.of("encrypt", "evaluate", "verify")) {
      all.atLeast(
          "audit: " + step + ", times faster than the paper's",
          all.ratio(
              "AuditBaseline." + step, "Auditing." + step + (step.equals("encrypt") ? "" : " 500")),
          step.equals("encrypt") ? 5 : 10);
    }
    for (String scenario : List.of("KEY_PER_RECORD", "KEY_PER_REQUEST")) {
      all.atLeast(
          "pool: " + scenario + ", times faster than the paper's",
          all.ratio("PoolBaseline.distances", "Pooling.distances " + scenario),
          10);
    }
    return all.rows.stream().filter(row -> !Double.isNaN(row.measured())).toList();
  }

  private double ratio(String numerator, String denominator) {
    return figures.get(numerator) / figures.get(denominator);
  }

  private double larger(String name) {
    return Math.max(figures.get(name + " 20"), figures.get(name + " 200"));
  }

  private void belowBaseline(String measure, String figure, int times) {
    atLeast(measure + ", times below the baseline", ratio("Baseline.retrieve", figure), times);
  }

  private void atLeast(String measure, double measured, Number least) {
    rows.add(new Row(measure, measured, "at least " + least, measured >= least.doubleValue()));
  }

  private void atMost(String measure, double measured, Number most) {
    rows.add(new Row(measure, measured, "at most " + most, measured <= most.doubleValue()));
  }
}
