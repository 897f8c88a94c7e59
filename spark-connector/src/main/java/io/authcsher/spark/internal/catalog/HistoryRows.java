package io.authcsher.spark.internal.catalog;

import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.spark.internal.session.Sessions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A table's history as a frame. */
public final class HistoryRows {
  private static final StructType COLUMNS =
      StructType.fromDDL(
          "version BIGINT, timestamp TIMESTAMP, producer STRING, operation STRING, files_added INT,"
              + " files_removed INT, records_added BIGINT");

  private HistoryRows() {}

  public static Dataset<Row> of(SparkSession session, String table) {
    Kernel kernel = Kernel.of(Sessions.settings(session));
    return session.createDataFrame(
        kernel.history(kernel.locate(table)).stream()
            .map(
                step ->
                    RowFactory.create(
                        step.version(),
                        step.time(),
                        step.producer(),
                        step.action(),
                        step.filesAdded(),
                        step.filesRemoved(),
                        step.recordsAdded()))
            .toList(),
        COLUMNS);
  }
}
