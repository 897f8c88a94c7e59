package io.authcsher.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.query.split.Excess;
import io.authcsher.query.split.Release;
import io.authcsher.spark.internal.catalog.BareNames;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.read.TableLeaf;
import io.authcsher.spark.twins.RankedRows;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs a benchmark's query beside plain Spark, and prints its row of the table in the docs. */
record TpcRun(List<Row> answer, boolean opensRecords) {
  static final String HEADER =
      "| Query | Opens | Export needs | Passes | Rows | CPU seconds | Plain Spark |\n"
          + "|---|---|---|---|---|---|---|";

  /** Returns the queries that a system property lists, as in "3,14", or else all. */
  static Stream<String> picked(String property, Stream<String> all) {
    String names = System.getProperty(property);
    return names == null ? all : Stream.of(names.split(",", -1));
  }

  /** Checks that the answer has Spark's names, types, order and digits. */
  static TpcRun of(String name, String sql, SparkSession guarded, SparkSession plain) {
    Dataset<Row> query = BareNames.analyse(guarded, sql);
    // A query of plain tables alone has nothing to open.
    boolean ours =
        Plans.nodesOf(query.queryExecution().analyzed())
            .anyMatch(node -> TableLeaf.of(node).isPresent());
    long start = cpuNanos();
    Dataset<Row> twin = plain.sql(sql);
    RankedRows expected = RankedRows.of(twin);
    long between = cpuNanos();
    Dataset<Row> compiled = AuthCsher.sql(guarded, sql, Queries.DEFAULT);
    Dataset<Row> opened = ours ? LocalSpark.APPLICATION.open(compiled) : compiled;
    List<Row> answer = opened.collectAsList();
    long end = cpuNanos();
    assertThat(opened.dtypes()).isEqualTo(twin.dtypes());
    expected.assertAllow(answer);

    Optional<CutQuery> cut = CutQuery.of(query);
    List<Input.Protected> passes =
        cut.stream()
            .flatMap(parts -> parts.inputs().stream())
            .filter(Input.Protected.class::isInstance)
            .map(Input.Protected.class::cast)
            .toList();
    boolean opensRecords = passes.stream().anyMatch(Input.Protected::perRecord);
    System.out.printf(
        Locale.ROOT,
        "| %s | %s | %s | %d | %d | %.1f | %.1f |%n",
        name,
        passes.isEmpty() ? "nothing protected" : opensRecords ? "records" : "sums",
        cut.stream()
            .flatMap(parts -> parts.excesses().stream())
            .map(Excess::needs)
            .max(Release::compareTo)
            .map(needs -> "`" + needs.name().toLowerCase(Locale.ROOT) + "`")
            .orElse("nothing"),
        passes.size(),
        answer.size(),
        (end - between) / 1e9,
        (between - start) / 1e9);
    return new TpcRun(answer, opensRecords);
  }

  /** Keeper, consumer and application all run in this process. */
  private static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }
}
