package io.authcsher.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.cli.process.BenchOptions;
import io.authcsher.cli.process.Children;
import io.authcsher.spark.twins.TwinTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Measures what a user waits for: a small query in a warm session, and whole runs of the command
 * line.
 */
record Waiting(BenchOptions options, Report report, Deployment deployment) {
  static final List<String> NAMES = List.of("warm", "cold", "avg");

  private static final String SMALL_QUERY =
      "SELECT vendor, avg(tip) FROM trips GROUP BY vendor ORDER BY vendor";
  private static final int SMALL_RECORDS = 10_000;
  private static final int LONGEST_ARCHIVING_SECONDS = 300;
  private static final long FEW = 2_000_000;
  private static final long MANY = 20_000_000;

  private record Costs(Cost ours, Cost spark) {}

  private record Outcome(Cost cost, double[] numbers) {}

  void measure() throws IOException, InterruptedException {
    TwinTables tables = deployment.newTables();
    Dataset<Row> trips =
        tables
            .plain()
            .range(0, SMALL_RECORDS, 1, 1)
            .selectExpr("id % 3 AS vendor", "CAST(id % 2000 / 100 AS DECIMAL(9, 2)) AS tip");
    if (options.includes("warm")) {
      tables.store("trips", trips, Set.of("tip"));
      TimedQuery query = new TimedQuery(tables, SMALL_QUERY);
      TimedQuery.time(List.of(query), options.roundsOr(5));
      report.add(
          "warm", query.ours().elapsed(), "s", Target.atMost(1), query.ours(), query.spark());
    }
    if (options.includes("cold")) {
      Costs cold = commands("trips", trips, "vendor", SMALL_QUERY, options.roundsOr(3));
      report.add("cold", cold.ours().elapsed(), "s", Target.atMost(6), cold.ours(), cold.spark());
    }
    if (options.includes("avg")) {
      Costs few = average(tables, FEW);
      Costs many = average(tables, MANY);
      report.addInBaselines(
          "avg",
          options.sized(MANY) - options.sized(FEW),
          Target.atMost(0.05).onlyIf(options.size == 1),
          many.ours().minus(few.ours()),
          many.spark().minus(few.spark()));
    }
  }

  private Costs average(TwinTables tables, long records) throws IOException, InterruptedException {
    String table = "integers" + records;
    return commands(
        table,
        ScaleRuns.integers(tables.plain(), options.sized(records)),
        "",
        "SELECT avg(x) FROM " + table,
        options.roundsOr(1));
  }

  private Costs commands(String table, Dataset<Row> records, String clear, String sql, int rounds)
      throws IOException, InterruptedException {
    Path parquet = deployment.home().resolve(table + ".parquet");
    records.write().parquet(parquet.toString());
    records.write().format("authcsher").option("clear", clear).save(table);
    List<String> query =
        List.of(
            System.getProperty("authcsher.launcher"),
            "query",
            sql,
            "--format=csv",
            "--home=" + deployment.home());
    List<String> plainQuery =
        List.of(
            Children.tool("java"),
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            PlainQuery.class.getName(),
            parquet.toString(),
            table,
            sql);
    // The first query of a home may make keys, and the first of an installation its class archive.
    run(query, 1);
    awaitArchive();
    List<Cost> ours = new ArrayList<>();
    List<Cost> spark = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      Outcome answer = run(query, 1);
      Outcome expected = run(plainQuery, 0);
      requireSame(answer.numbers(), expected.numbers());
      ours.add(answer.cost());
      spark.add(expected.cost());
    }
    return new Costs(Cost.median(ours), Cost.median(spark));
  }

  /** The launcher makes the archive in the background, and then deletes its list of classes. */
  private void awaitArchive() throws IOException, InterruptedException {
    for (int second = 0; second < LONGEST_ARCHIVING_SECONDS; second++) {
      try (Stream<Path> files = Files.list(Files.createDirectories(cache()))) {
        if (files.noneMatch(file -> file.toString().endsWith(".txt"))) {
          return;
        }
      }
      TimeUnit.SECONDS.sleep(1);
    }
  }

  private Path cache() {
    return deployment.home().resolve("cache");
  }

  private Outcome run(List<String> command, int headerLines)
      throws IOException, InterruptedException {
    double cpu = Processes.secondsOfEndedChildren();
    long start = System.nanoTime();
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("AUTHCSHER_CACHE", cache().toString());
    Process process = Children.start(builder.redirectError(ProcessBuilder.Redirect.INHERIT));
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException("the query failed, for the reason above");
    }
    double elapsed = (double) (System.nanoTime() - start) / 1e9;
    return new Outcome(
        new Cost(Processes.secondsOfEndedChildren() - cpu, elapsed),
        output
            .lines()
            .skip(headerLines)
            .flatMap(line -> Stream.of(line.split(",", -1)))
            .mapToDouble(Double::parseDouble)
            .toArray());
  }

  /** Spark adds up an average of integers in doubles, and so rounds it. */
  private static void requireSame(double[] answer, double[] expected) {
    if (answer.length != expected.length
        || !IntStream.range(0, answer.length)
            .allMatch(at -> Math.abs(answer[at] - expected[at]) <= 1e-9 * Math.abs(expected[at]))) {
      throw new IllegalStateException("the command line's answer is not plain Spark's");
    }
  }
}
