package io.authcsher.spark.generated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Runs one query on both twins of its table. */
record Comparison(Twins twins, Query query) {
  private static final double TOLERANCE = 1e-12;

  /** Checks that both give the same names, types and digits, or that both fail in arithmetic. */
  void assertAgrees() {
    Dataset<Row> plain = twins.plain().sql(query.sql());
    Dataset<Row> compiled =
        AuthCsher.sql(
            twins.encrypted(),
            query.sql(),
            query.releasesRecords() ? Map.of("release", "records") : Map.of());
    List<Row> expected;
    try {
      expected = rowsOf(plain);
    } catch (ArithmeticException failure) {
      assertThat(failure).isInstanceOf(SparkThrowable.class);
      assertThatThrownBy(() -> Application.only().open(compiled), "Spark says %s", failure)
          .isInstanceOf(InvalidInputException.class)
          .hasMessageFindingMatch("(?i)overflow|zero");
      return;
    }
    Dataset<Row> opened = Application.only().open(compiled);
    assertThat(opened.dtypes()).isEqualTo(plain.dtypes());
    assertSameRows(rowsOf(opened), expected);
  }

  private void assertSameRows(List<Row> actual, List<Row> expected) {
    assertThat(actual).hasSameSizeAs(expected);
    List<Row> arguments = List.of();
    for (int row = 0; row < actual.size(); row++) {
      for (int column = 0; column < query.outputs().size(); column++) {
        Query.Output output = query.outputs().get(column);
        Object answer = actual.get(row).get(column);
        Object sparks = expected.get(row).get(column);
        String cell = "%s in row %s, where Spark has %s".formatted(output.sql(), row, sparks);
        if (!(answer instanceof Double number
            && sparks instanceof Double reference
            && Double.isFinite(reference))) {
          assertThat(answer).as(cell).isEqualTo(sparks);
          continue;
        }
        double truth = reference;
        Statistic statistic = output.statistic();
        if (statistic != null && Math.abs(number - truth) > TOLERANCE * Math.abs(truth)) {
          if (arguments.isEmpty()) {
            arguments = rowsOf(twins.plain().sql(query.sqlOfArguments()));
          }
          truth = statistic.exactly(arguments.get(row).getList(column));
        }
        assertThat(number).as(cell).isCloseTo(truth, within(TOLERANCE * Math.abs(truth)));
      }
    }
  }

  private List<Row> rowsOf(Dataset<Row> answer) {
    List<Row> rows = answer.collectAsList();
    return query.ordered() ? rows : rows.stream().sorted(Comparator.comparing(this::key)).toList();
  }

  private String key(Row row) {
    return IntStream.range(0, query.keys()).mapToObj(row::get).toList().toString();
  }
}
