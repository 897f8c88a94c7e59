package io.authcsher.bench;

import io.authcsher.cli.process.BenchOptions;
import io.authcsher.spark.twins.Tpch;
import io.authcsher.spark.twins.TwinTables;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Warm SQL queries with default settings, in CPU time for each record. */
record WholeQueries(BenchOptions options, Report report) {
  private static final int RECORDS = 1_000_000;
  private static final int ROUNDS = 5;
  private static final int PLAIN_SUMS = 2;
  private static final int MOST_WIRE_BYTES = 120;
  private static final double TARGETS_SCALE = 0.2;
  private static final Map<Integer, Target> TPCH_TARGETS =
      Map.of(1, Target.atMost(1.5), 6, Target.atMost(4));

  private record Case(String name, double mostBaselines, String sql) {}

  private static final List<Case> CASES =
      List.of(
          new Case("sum", 0.1, "SELECT sum(x) FROM amounts"),
          new Case("sum-not-null", 0.1, "SELECT sum(x) FROM not_null"),
          new Case("sum-10", 0.3, "SELECT g10, sum(x) FROM amounts GROUP BY 1"),
          new Case("sum-200", 0.3, "SELECT g200, sum(x) FROM amounts GROUP BY 1"),
          new Case("sum-100000", 0.6, "SELECT g100000, sum(x) FROM amounts GROUP BY 1"),
          new Case("variance", 0.4, "SELECT var_pop(x) FROM amounts"),
          new Case("variance-30", 0.8, "SELECT g30, var_pop(x) FROM amounts GROUP BY 1"),
          new Case("filter", 3, "SELECT sum(x) FROM amounts WHERE age >= 43"));

  static Stream<String> names() {
    return Stream.concat(
        CASES.stream().map(Case::name),
        IntStream.rangeClosed(1, Tpch.QUERIES).mapToObj(WholeQueries::nameOf));
  }

  /** Measures the queries that have targets. */
  void targets(Deployment deployment) throws IOException {
    List<Case> cases = CASES.stream().filter(query -> options.includes(query.name())).toList();
    if (!cases.isEmpty()) {
      amounts(deployment, cases);
    }
    tpch(deployment, "", List.of(1, 6), TARGETS_SCALE, 3);
  }

  void allOfTpch(Deployment deployment) throws IOException {
    tpch(deployment, "", IntStream.rangeClosed(1, Tpch.QUERIES).boxed().toList(), 0.05, 1);
  }

  void onSeparateExecutors() throws IOException {
    try (Deployment cluster = new Deployment(2, true)) {
      tpch(cluster, ", on a cluster", List.of(1, 3, 6), 1, 1);
      report.add(
          "requests to the less busy of two keepers",
          Math.min(cluster.requestsTo(0), cluster.requestsTo(1)),
          "requests",
          Target.atLeast(1));
    }
  }

  private void amounts(Deployment deployment, List<Case> cases) {
    long records = options.sized(RECORDS);
    boolean hasTargets = records == RECORDS;
    TwinTables tables = deployment.newTables();
    Dataset<Row> amounts =
        tables
            .plain()
            .range(0, records, 1, 1)
            .selectExpr(
                "CAST(pmod(hash(id), 1000000000) / 100 AS DECIMAL(9, 2)) AS x",
                "pmod(hash(id, 1), 100) AS age",
                "pmod(hash(id, 2), 10) AS g10",
                "pmod(hash(id, 3), 30) AS g30",
                "pmod(hash(id, 4), 200) AS g200",
                "pmod(hash(id, 5), 100000) AS g100000");
    tables.store("amounts", amounts, Set.of("x", "age"));
    // Parquet lets every column hold NULLs, whose flags are a second protected digit of each value.
    tables.store("not_null", amounts.select("x"), Set.of("x"), Map.of("nullable.x", "false"));
    Map<Case, TimedQuery> queries = new LinkedHashMap<>();
    cases.forEach(query -> queries.put(query, new TimedQuery(tables, query.sql())));
    TimedQuery.time(queries.values(), options.roundsOr(ROUNDS));
    queries.forEach(
        (query, timed) ->
            report.addInBaselines(
                query.name(),
                records,
                Target.atMost(query.mostBaselines()).onlyIf(hasTargets),
                timed.ours(),
                timed.spark()));
    for (Case sum : CASES.subList(0, PLAIN_SUMS)) {
      TimedQuery timed = queries.get(sum);
      if (timed != null) {
        long before = deployment.receivedBytes();
        timed.run();
        report.add(
            sum.name() + ", from the keeper",
            (double) (deployment.receivedBytes() - before) / (double) records,
            "bytes a value",
            Target.atMost(MOST_WIRE_BYTES).onlyIf(hasTargets));
      }
    }
  }

  /** Every query's time is divided by the number of line items, whichever tables it reads. */
  private void tpch(
      Deployment deployment, String where, List<Integer> numbers, double usualScale, int rounds)
      throws IOException {
    Tpch tpch = new Tpch(deployment.newTables(), options.scaleOr(usualScale));
    boolean hasTargets = tpch.scale() == TARGETS_SCALE && where.isEmpty();
    for (int number : numbers) {
      if (options.includes(nameOf(number))) {
        TimedQuery query = new TimedQuery(tpch.twins(), tpch.prepare(number));
        TimedQuery.time(List.of(query), options.roundsOr(rounds));
        report.addInBaselines(
            nameOf(number) + " at scale " + tpch.scale() + where,
            tpch.lineItems(),
            TPCH_TARGETS.getOrDefault(number, Target.NONE).onlyIf(hasTargets),
            query.ours(),
            query.spark());
      }
    }
  }

  private static String nameOf(int tpchQuery) {
    return "tpch-" + tpchQuery;
  }
}
