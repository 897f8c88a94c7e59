package io.authcsher.bench;

import io.authcsher.cli.process.BenchOptions;
import io.authcsher.spark.twins.TwinTables;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Measures how an exact sum behaves with ten times the records, and with twice the cores. */
record ScaleRuns(BenchOptions options, Report report, Deployment deployment) {
  private static final long MEDIUM = 20_000_000;
  private static final long LARGE = 200_000_000;

  /** Returns a column x of random 32-bit integers. */
  static Dataset<Row> integers(SparkSession spark, long records) {
    return spark.range(0, records, 1, Deployment.CORES).selectExpr("hash(id) AS x");
  }

  void measure() throws IOException, InterruptedException {
    boolean hasTargets = options.size == 1;
    TimedQuery medium = sumOf(options.sized(MEDIUM));
    TimedQuery.time(List.of(medium), options.roundsOr(2));
    report.addInBaselines(
        "sum of " + options.sized(MEDIUM),
        options.sized(MEDIUM),
        Target.NONE,
        medium.ours(),
        medium.spark());
    report.add(
        "two cores against one", speedUp(medium), "times", Target.atLeast(1.7).onlyIf(hasTargets));
    // A peak rises with the number of samples, so both sizes are watched for equally long.
    double megabytes = memoryOf(medium, options.sized(MEDIUM), LARGE / MEDIUM);
    report.add(
        "memory with ten times the records",
        memoryOf(sumOf(options.sized(LARGE)), options.sized(LARGE), 1) / megabytes,
        "times",
        Target.atMost(1.2).onlyIf(hasTargets));
  }

  private TimedQuery sumOf(long records) {
    TwinTables tables = deployment.newTables();
    tables.store("integers", integers(tables.plain(), records), Set.of("x"));
    return new TimedQuery(tables, "SELECT sum(x) FROM integers");
  }

  private double speedUp(TimedQuery query) throws IOException, InterruptedException {
    List<Integer> allowed = Processes.allowedCores();
    if (allowed.size() < Deployment.CORES) {
      return Double.NaN;
    }
    double[] elapsed = new double[Deployment.CORES + 1];
    for (int cores : List.of(1, Deployment.CORES, 1, Deployment.CORES)) {
      Processes.pinAll(allowed.subList(0, cores));
      elapsed[cores] += query.run().elapsed();
    }
    Processes.pinAll(allowed);
    return elapsed[1] / elapsed[Deployment.CORES];
  }

  /**
   * Reports the most that is in use during the query, and returns its total in megabytes. The whole
   * heap is touched when the process starts, so the rest of its resident size is outside the heap.
   */
  private double memoryOf(TimedQuery query, long records, long runs) {
    ProcessHandle self = ProcessHandle.current();
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    LongAccumulator live = new LongAccumulator(Math::max, 0);
    Processes.forgetPeak(self);
    deployment.keepers().forEach(Processes::forgetPeak);
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    try {
      var unused =
          sampler.scheduleWithFixedDelay(
              () -> {
                memory.gc();
                live.accumulate(heapAfterCollection());
              },
              0,
              2,
              TimeUnit.SECONDS);
      for (long run = 0; run < runs; run++) {
        query.run();
      }
    } finally {
      sampler.shutdownNow();
    }
    long outside = Processes.peakBytes(self) - memory.getHeapMemoryUsage().getCommitted();
    long keeper = deployment.keepers().stream().mapToLong(Processes::peakBytes).sum();
    return megabytes("Spark's live heap", records, live.get())
        + megabytes("Spark outside its heap", records, outside)
        + megabytes("the keeper's memory", records, keeper);
  }

  /**
   * The heap's present use would count garbage, since tasks go on allocating after a collection.
   */
  private static long heapAfterCollection() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  private double megabytes(String what, long records, long bytes) {
    report.add(what + " at " + records, (double) bytes / 1e6, "MB", Target.NONE);
    return (double) bytes / 1e6;
  }
}
