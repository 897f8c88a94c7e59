package io.authcsher.spark.internal.read;

import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.scan.BlockScan;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The files and columns that a query needs. */
public final class TableScan implements Scan, Batch {
  private final TableView view;
  private final List<DataFile> files;
  private final List<Integer> columns;
  private final PartitionReaderFactory readers;
  private final String how;

  public TableScan(TableView view, List<DataFile> files, List<Integer> columns) {
    this.view = view;
    this.files = files;
    this.columns = columns;
    Kernel.of(view.settings()).requireWhole(view.snapshot());
    if (view.options().view() == ReadOptions.View.CLEAR) {
      this.readers = new ClearViewReader.Factory(view.scanOf(columns));
      this.how = "records for their producer";
    } else if (view.options().view() == ReadOptions.View.RECORDS) {
      // The clear columns are Parquet, so they follow Spark's setting for that format.
      boolean columnar = SQLConf.get().parquetVectorizedReaderEnabled();
      this.readers = new RecordsViewReader.Factory(view.scanOf(columns), columnar);
      this.how = "clear columns";
    } else {
      BlockScan scan =
          BlockScan.plan(
              view.settings(),
              new TableRead(view.snapshot(), files, columns),
              view.options(),
              view::demandOn,
              view.where(),
              view.usage() == null ? null : view.usage().run());
      this.readers = new EncryptedViewReader.Factory(scan);
      this.how = scan.description();
    }
  }

  TableRead read() {
    return new TableRead(view.snapshot(), files, columns);
  }

  /** Returns the protected columns that it is asked for as records, which only a query can open. */
  List<String> unreadable() {
    Schema schema = view.snapshot().schema();
    return columns.stream()
        .filter(
            id ->
                readers instanceof RecordsViewReader.Factory
                    && id >= 0
                    && schema.column(id).encoding() != null)
        .map(id -> schema.column(id).name())
        .toList();
  }

  @Override
  public CustomMetric[] supportedCustomMetrics() {
    return readers instanceof EncryptedViewReader.Factory ? ScanMetrics.all() : new CustomMetric[0];
  }

  @Override
  public StructType readSchema() {
    return view.schema(columns);
  }

  @Override
  public String description() {
    return "authcsher %s, %s of %s files"
        .formatted(how, files.size(), view.snapshot().files().size());
  }

  /** DESCRIBE builds a scan of all columns, and never runs it. */
  @Override
  public Batch toBatch() {
    if (!unreadable().isEmpty()) {
      throw new InvalidInputException(
          "Spark cannot read %s, which is protected. Run the query with AuthCsher.sql or AuthCsher.compile. With AuthCsherExtensions in spark.sql.extensions, Spark answers it too, except in a stream, beside column functions, or in a statement such as MERGE. To cache, collect or write ciphertexts, set the read option view to blocks."
              .formatted(quoteAll(unreadable())));
    }
    if (view.implied()
        && columns.stream()
            .noneMatch(view.snapshot().schema().ids(Column.Role.PROTECTED)::contains)) {
      throw new InvalidInputException(
          "The read has an option of the view blocks, so Spark would take each block for one"
              + " record. Leave that option out to work on records, or set the option view to"
              + " blocks.");
    }
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    // Only one task can pack picked records densely and in order.
    if (view.options().keys() != null
        && files.stream().anyMatch(file -> !file.geometry().isBatched())) {
      return new InputPartition[] {FileSet.of(files)};
    }
    return FileSet.split(files, view.session().sparkContext().defaultParallelism())
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return readers;
  }

  // Spark reuses an exchange, and so spares a retrieval, only between equal scans.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableScan scan && identity().equals(scan.identity());
  }

  @Override
  public int hashCode() {
    return Objects.hash(columns, files.size());
  }

  private List<Object> identity() {
    return List.of(readers, view.options(), files.stream().map(DataFile::tags).toList());
  }
}
