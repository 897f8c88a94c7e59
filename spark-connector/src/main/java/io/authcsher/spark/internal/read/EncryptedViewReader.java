package io.authcsher.spark.internal.read;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.Scan;
import io.authcsher.lake.internal.consumer.ScanPlan;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
import io.authcsher.lake.internal.table.schema.RecordFilter;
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
  record Factory(
      Settings settings, @Nullable RecordCondition where, String plan, @Nullable Long run)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      ScanPlan parsed = Json.read(plan, ScanPlan.class);
      ScanMeter meter = new ScanMeter();
      TableReader reader = Kernel.of(settings).consumer();
      return new EncryptedViewReader(
          parsed,
          meter,
          (run == null ? reader : reader.inRun(run))
              .scan(
                  parsed,
                  ((FileSet) partition).files(),
                  where == null ? RecordFilter.ALL : where.toFilter(parsed.table().schema()),
                  meter));
    }
  }

  private final ScanPlan plan;
  private final ScanMeter meter;
  private final Scan scan;
  private @Nullable Object[] values = {};
  private CustomTaskMetric[] earlier = {};

  private EncryptedViewReader(ScanPlan plan, ScanMeter meter, Scan scan) {
    this.meter = meter;
    this.plan = plan;
    this.scan = scan;
  }

  @Override
  public boolean next() {
    @Nullable Object[] row = scan.next();
    if (row == null) {
      return false;
    }
    values = row;
    for (int i = 0; i < row.length; i++) {
      values[i] = toInternal(row[i], plan.table().schema().column(plan.columns().get(i)).type());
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
    return ScanMetrics.of(meter, earlier);
  }

  @Override
  public InternalRow get() {
    return new GenericInternalRow(values);
  }

  // Spark calls this before it reports the task as done, so a seal that fails also fails the task.
  @Override
  public void close() {
    TaskContext task = TaskContext.get();
    if (task.isFailed() || task.isInterrupted()) {
      scan.abandon();
    } else {
      scan.close();
    }
  }

  private static @Nullable Object toInternal(@Nullable Object value, ValueType type) {
    if (value instanceof Value encrypted) {
      return new GenericInternalRow(
          new Object[] {
            UTF8String.fromString(EncryptedColumns.LABEL), ValueCodec.write(encrypted)
          });
    }
    if (value instanceof List<?> list) {
      return new GenericArrayData(
          list.stream().map(element -> SparkTypes.toInternal(element, type)).toArray());
    }
    return SparkTypes.toInternal(value, type);
  }
}
