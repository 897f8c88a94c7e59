package io.authcsher.bench;

import static io.authcsher.spark.functions.he_sum;
import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;

import io.authcsher.cli.LocalSession;
import io.authcsher.cli.process.ServiceProcess;
import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** Sums by Spark in this process, through a keeper process, from an S3 server. */
final class ThroughSpark {
  static final int SMALL = 2;
  static final int MEDIUM = 20;
  static final int LARGE = 200;

  private static final int CORES = 2;
  private static final int STRIPE = 1 << 20;

  private record Cost(double cpu, double wall) {}

  private final Figures figures;
  private final Servers servers;
  private final SparkSession spark;
  private final Map<Integer, Long> sums = new HashMap<>();
  private List<ProcessHandle> counted = List.of();

  private ThroughSpark(Figures figures, Servers servers, SparkSession spark) {
    this.figures = figures;
    this.servers = servers;
    this.spark = spark;
  }

  /** Sizes count full stripes, each of a little over a million values. */
  static void measure(Figures figures, boolean all) throws IOException, InterruptedException {
    Servers servers = new Servers();
    try (SparkSession spark = LocalSession.start(servers.settings(), Integer.toString(CORES))) {
      ThroughSpark bench = new ThroughSpark(figures, servers, spark);
      List.of(SMALL, MEDIUM).forEach(bench::store);
      try (ServiceProcess keeper = bench.useKeeper(false)) {
        long idle = Processes.residentBytes(ProcessHandle.current());
        bench.marginal("Spark.marginal", bench::sums, all ? 3 : 1);
        if (all) {
          bench.store(LARGE);
          bench.scale(keeper.handle(), idle);
          bench.cores();
          bench.marginal("Spark.marginal sql", bench::sql, 2);
        }
      }
      if (all) {
        try (ServiceProcess keeper = bench.useKeeper(true)) {
          bench.marginal("Spark.marginal tls", bench::sums, 2);
          bench.writes();
        }
      }
    }
  }

  private ServiceProcess useKeeper(boolean tls) {
    ServiceProcess keeper = servers.startKeeper(tls);
    spark.conf().set("spark.authcsher.keeper", keeper.url());
    counted = List.of(ProcessHandle.current(), keeper.handle());
    return keeper;
  }

  private Dataset<Row> values(int stripes) {
    return spark
        .range(0, (long) stripes * STRIPE, 1, CORES)
        .select(functions.hash(col("id")).as("x"));
  }

  private void store(int stripes) {
    values(stripes).write().format("authcsher").options(ScratchLake.INT_RANGE).save("t" + stripes);
    sums.put(stripes, values(stripes).agg(functions.sum("x")).first().getLong(0));
  }

  private Dataset<Row> sums(int stripes) {
    return spark
        .read()
        .format("authcsher")
        .options(Map.of("view", "sums", "depth", "0", "precision", "approximate"))
        .load("t" + stripes)
        .agg(he_sum(col("x")).as("x"));
  }

  private Dataset<Row> sql(int stripes) {
    return AuthCsher.sql(spark, "SELECT sum(x) AS x FROM t" + stripes);
  }

  /** Opens the answer too, and throws unless it is right. */
  private Cost read(IntFunction<Dataset<Row>> job, int stripes) {
    return costOf(
        () -> {
          Row answer = Application.named("default").openWithBounds(job.apply(stripes)).first();
          ScratchLake.requireWithin(
              answer.<Number>getAs(0), requireNonNull(sums.get(stripes)), answer.getDouble(1));
        });
  }

  // The first rounds pay for compiling, in all three processes.
  private void marginal(String name, IntFunction<Dataset<Row>> job, int rounds) {
    List.of(SMALL, MEDIUM, MEDIUM, SMALL).forEach(stripes -> read(job, stripes));
    double micros = 0;
    for (int round = 0; round < rounds; round++) {
      micros += read(job, MEDIUM).cpu() - read(job, SMALL).cpu();
    }
    figures.put(name, micros / rounds / (MEDIUM - SMALL) / STRIPE, Figures.MICROS);
  }

  // The heap is touched at the start, so all that the process grows by is outside it.
  private void scale(ProcessHandle keeper, long idleBytes) {
    ProcessHandle self = ProcessHandle.current();
    for (int stripes : List.of(MEDIUM, LARGE)) {
      List.of(keeper, self).forEach(Processes::forgetPeak);
      int rounds = stripes == MEDIUM ? 4 : 1;
      double wall =
          IntStream.range(0, rounds).mapToDouble(round -> read(this::sums, stripes).wall()).sum();
      figures.put("Spark.wall " + stripes, wall / rounds / stripes / STRIPE, Figures.MICROS);
      figures.put("Spark.keeper " + stripes, (double) Processes.peakBytes(keeper) / 1e6, "MB");
      figures.put(
          "Spark.task " + stripes,
          (double) (Processes.peakBytes(self) - idleBytes) / 1e6 / CORES,
          "MB");
    }
  }

  private void cores() throws IOException, InterruptedException {
    List<Integer> allowed = Processes.allowedCores();
    double[] wall = new double[CORES + 1];
    for (int cores : List.of(1, CORES, 1, CORES)) {
      Processes.pinAll(allowed.subList(0, cores));
      wall[cores] += read(this::sums, MEDIUM).wall();
    }
    Processes.pinAll(allowed);
    figures.put("Spark.cores", wall[1] / wall[CORES], "times");
  }

  /** To a local disk, since Spark alone cannot write to S3. The first round is for compiling. */
  private void writes() {
    Map<String, UnaryOperator<DataFrameWriter<Row>>> formats = new LinkedHashMap<>();
    formats.put("parquet", writer -> writer.format("parquet"));
    formats.put("declared", writer -> writer.format("authcsher").options(ScratchLake.INT_RANGE));
    formats.put("inferred", writer -> writer.format("authcsher"));
    Map<String, Double> micros = new LinkedHashMap<>();
    for (int round = 0; round <= 3; round++) {
      for (Map.Entry<String, UnaryOperator<DataFrameWriter<Row>>> format : formats.entrySet()) {
        String path = servers.file(format.getKey() + round).toString();
        Cost cost = costOf(() -> format.getValue().apply(values(MEDIUM).write()).save(path));
        micros.merge(format.getKey(), round == 0 ? 0 : cost.wall() / 3, Double::sum);
      }
    }
    micros.forEach(
        (name, wall) -> figures.put("Spark.write " + name, wall / MEDIUM / STRIPE, Figures.MICROS));
  }

  // The S3 server stands in for a service, so its time does not count.
  private Cost costOf(Runnable job) {
    double cpu = cpuMicros();
    long start = System.nanoTime();
    job.run();
    return new Cost(cpuMicros() - cpu, (double) (System.nanoTime() - start) / 1e3);
  }

  private double cpuMicros() {
    return counted.stream().mapToDouble(CpuTime::micros).sum();
  }
}
