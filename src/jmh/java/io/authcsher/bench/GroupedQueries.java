package io.authcsher.bench;

import io.authcsher.cli.LocalSession;
import io.authcsher.cli.process.ServiceProcess;
import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Whole SQL queries on a million records, from compiling to the opened rows, through a keeper
 * process and an S3 server. Each answer is compared with plain Spark's.
 */
final class GroupedQueries {
  private static final int RECORDS = 1_000_000;
  private static final int PARTITIONS = 3000;
  private static final int NARROW_LANES = 8;
  private static final int CORES = 2;
  private static final int WARM_ROUNDS = 4;
  private static final int ROUNDS = 5;

  private GroupedQueries() {}

  static void measure(Figures figures) throws IOException, InterruptedException {
    Servers servers = new Servers();
    try (SparkSession spark = LocalSession.start(servers.settings(), Integer.toString(CORES));
        ServiceProcess keeper = servers.startKeeper(false)) {
      store(spark);
      spark.conf().set("spark.authcsher.keeper", keeper.url());
      Map<String, String> queries = new LinkedHashMap<>();
      queries.put("sum", "SELECT sum(x) FROM whole");
      for (int groups : List.of(10, 200, 100_000)) {
        queries.put(
            "sum in " + groups, "SELECT g%s, sum(x) FROM whole GROUP BY 1".formatted(groups));
      }
      queries.put("sum of partitions", "SELECT sum(x) FROM partitioned");
      queries.put("sum of narrow partitions", "SELECT sum(x) FROM narrow");
      queries.put("squares", "SELECT sum(x * x) FROM whole");
      queries.put("squares in 200", "SELECT g200, sum(x * x) FROM whole GROUP BY 1");
      List<ProcessHandle> counted = List.of(ProcessHandle.current(), keeper.handle());
      Map<String, List<Double>> micros = new LinkedHashMap<>();
      // The queries take turns, so that a slow minute of the machine falls on all of them.
      for (int round = -WARM_ROUNDS; round < ROUNDS; round++) {
        for (Map.Entry<String, String> query : queries.entrySet()) {
          double cpu = counted.stream().mapToDouble(CpuTime::micros).sum();
          long start = System.nanoTime();
          Dataset<Row> answer = Application.only().open(AuthCsher.sql(spark, query.getValue()));
          double wall = (double) (System.nanoTime() - start) / 1e3;
          cpu = counted.stream().mapToDouble(CpuTime::micros).sum() - cpu;
          if (round == -WARM_ROUNDS) {
            requireRight(spark, query.getValue(), answer);
          } else if (round >= 0) {
            micros
                .computeIfAbsent("Sql.cpu " + query.getKey(), absent -> new ArrayList<>())
                .add(cpu);
            micros
                .computeIfAbsent("Sql.wall " + query.getKey(), absent -> new ArrayList<>())
                .add(wall);
          }
        }
      }
      micros.forEach(
          (name, all) ->
              figures.put(
                  name, all.stream().sorted().toList().get(ROUNDS / 2) / RECORDS, Figures.MICROS));
    }
  }

  private static void store(SparkSession spark) {
    Dataset<Row> plain =
        spark
            .range(0, RECORDS, 1, 1)
            .selectExpr(
                "CAST(pmod(hash(id), 10000000) / 100 AS DECIMAL(9, 2)) AS x",
                "pmod(hash(id, 1), 10) AS g10",
                "pmod(hash(id, 2), 200) AS g200",
                "pmod(hash(id, 3), 100000) AS g100000",
                "pmod(hash(id, 4), " + PARTITIONS + ") AS part");
    plain.createOrReplaceTempView("plain");
    plain.write().format("authcsher").option("clear", "g10,g200,g100000,part").save("whole");
    DataFrameWriter<Row> parts =
        plain.select("x", "part").write().format("authcsher").partitionBy("part");
    parts.save("partitioned");
    parts.option("stripe.lanes", NARROW_LANES).save("narrow");
  }

  private static void requireRight(SparkSession spark, String sql, Dataset<Row> answer) {
    Dataset<Row> expected = spark.sql(sql.replaceFirst("FROM \\w+", "FROM plain"));
    if (!Set.copyOf(answer.collectAsList()).equals(Set.copyOf(expected.collectAsList()))) {
      throw new IllegalStateException("the benchmark gave a wrong answer to " + sql);
    }
  }
}
