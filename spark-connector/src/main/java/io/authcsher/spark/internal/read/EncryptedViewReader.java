package io.authcsher.spark.internal.read;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.kernel.scan.BlockScan;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A task of the block or sums view. It gets its keys from the authority itself. */
final class EncryptedViewReader implements PartitionReader<InternalRow> {
  record Factory(BlockScan scan) implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      return new EncryptedViewReader(scan.start(((FileSet) partition).files()));
    }
  }

  private final BlockScan.Rows rows;
  private @Nullable Object[] values = {};
  private CustomTaskMetric[] earlier = {};

  private EncryptedViewReader(BlockScan.Rows rows) {
    this.rows = rows;
  }

  @Override
  public boolean next() {
    @Nullable Object[] row = rows.next();
    if (row == null) {
      return false;
    }
    values = row;
    for (int i = 0; i < row.length; i++) {
      values[i] = toInternal(row[i], rows.types().get(i));
    }
    return true;
  }

  // After a coalesce, one task has several readers, and each must go on from the last one's
  // readings.
  @Override
  public void initMetricsValues(CustomTaskMetric[] metrics) {
    earlier = metrics;
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return ScanMetrics.of(rows.readings(), earlier);
  }

  @Override
  public InternalRow get() {
    return new GenericInternalRow(values);
  }

  // Spark calls this before it reports the task as done, so a seal that fails also fails the task.
  @Override
  public void close() {
    TaskContext task = TaskContext.get();
    rows.end(task.isFailed() || task.isInterrupted());
  }

  private static @Nullable Object toInternal(@Nullable Object value, ValueType type) {
    if (value instanceof Value encrypted) {
      return new GenericInternalRow(
          new Object[] {UTF8String.fromString(EncryptedColumns.LABEL), encrypted.toBytes()});
    }
    if (value instanceof List<?> list) {
      return new GenericArrayData(
          list.stream().map(element -> SparkTypes.toInternal(element, type)).toArray());
    }
    return SparkTypes.toInternal(value, type);
  }
}
