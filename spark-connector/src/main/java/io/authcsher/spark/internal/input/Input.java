package io.authcsher.spark.internal.input;

import io.authcsher.lake.internal.consumer.Safeguards;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.query.lower.Polynomial;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Rows that the consumer prepares for the rest of a query, which the application runs. */
public sealed interface Input {
  /** Returns the clear values that it starts from. */
  Dataset<Row> rows();

  /**
   * Sums of polynomials of the records of one table, or of a join of several. An opened row has its
   * keys, and then an exact decimal for each measure.
   *
   * @param tables the table of each side
   * @param records by position: each side's file number and record number, the keys, and the clear
   *     inputs
   * @param perRecord true to give a row for each record, and false for each distinct key
   * @param reordered true if Spark may have repeated or reordered the records
   * @param safeguards present if a rule applies
   */
  record Protected(
      List<Snapshot> tables,
      Dataset<Row> records,
      int keys,
      List<Polynomial> measures,
      boolean perRecord,
      boolean reordered,
      @Nullable Safeguards safeguards)
      implements Input {

    @Override
    public Dataset<Row> rows() {
      return records;
    }

    /** Returns the ids of the protected columns that it uses of one side's table. */
    public List<Integer> columnsOf(int side) {
      return Polynomial.columnsOf(polynomials(), side);
    }

    public List<Polynomial> polynomials() {
      return Safeguards.withCounts(measures, safeguards);
    }
  }

  /** Rows of clear values, which travel as they are. */
  record Clear(Dataset<Row> rows) implements Input {}
}
