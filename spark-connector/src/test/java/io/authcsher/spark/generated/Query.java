package io.authcsher.spark.generated;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A generated query.
 *
 * @param keys how many of the first outputs tell the rows apart
 * @param clauses everything from FROM on
 * @param ordered whether the clauses fix the order of the rows
 * @param releasesRecords whether it needs the option that shows records to the application
 */
record Query(
    List<Output> outputs, int keys, String clauses, boolean ordered, boolean releasesRecords) {

  /**
   * An item of the select list.
   *
   * @param statistic null unless Spark may compute it inexactly
   * @param mayFail whether arithmetic on opened values may overflow or divide by zero in it
   */
  record Output(String sql, @Nullable Statistic statistic, boolean mayFail) {
    Output(String sql) {
      this(sql, null, false);
    }

    Output(String sql, @Nullable Statistic statistic) {
      this(sql, statistic, statistic != null && statistic.function().equals("corr"));
    }
  }

  String sql() {
    return select(Output::sql);
  }

  /** Returns a query with the same rows, in which each statistic is the list of its arguments. */
  String sqlOfArguments() {
    return select(output -> output.statistic == null ? output.sql : output.statistic.pairs());
  }

  private String select(Function<Output, String> item) {
    return "SELECT " + outputs.stream().map(item).collect(joining(", ")) + " " + clauses;
  }
}
