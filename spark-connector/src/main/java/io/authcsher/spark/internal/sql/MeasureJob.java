package io.authcsher.spark.internal.sql;


import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.query.Polynomial;
import io.authcsher.lake.internal.query.Unsupported;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Plans the retrieval of a query's records, after one pass over their clear columns, and builds the
 * frame that does it.
 */
record MeasureJob(
    ProtectedTable table,
    QueryShape shape,
    ReadOptions options,
    ClearInputs inputs,
    List<Column> keys) {
  static final String COMBINATION = "combination";

  static String key(int position) {
    return "key" + position;
  }

  static String measure(int position) {
    return "measure" + position;
  }

  /** Partial sums: a row for each group, task and combination, with that many of the measures. */
  Dataset<Row> totals(List<Polynomial> measures, int perCombination) {
    return frame(measures, perCombination, false, UnaryOperator.identity());
  }

  Dataset<Row> blocks(List<Polynomial> measures, UnaryOperator<Dataset<Row>> limit) {
    return frame(measures, measures.size(), true, limit);
  }

  private Dataset<Row> frame(
      List<Polynomial> measures, int width, boolean perRecord, UnaryOperator<Dataset<Row>> limit) {
    throw new Unsupported(
        "the compiler does not use the new engine yet", "Use the column functions.");
  }
}
