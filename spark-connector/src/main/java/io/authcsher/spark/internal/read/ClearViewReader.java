package io.authcsher.spark.internal.read;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.kernel.scan.RecordScan;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.jspecify.annotations.Nullable;

/** A task that reads records as their producer does. It can give each record's file too. */
public final class ClearViewReader implements PartitionReader<InternalRow> {

  public record Factory(RecordScan scan) implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      return new ClearViewReader(scan.ownRecords(((FileSet) partition).files()), scan.types());
    }
  }

  private final Iterator<@Nullable Object[]> rows;
  private final List<ValueType> types;
  private @Nullable Object[] values = {};

  private ClearViewReader(Iterator<@Nullable Object[]> rows, List<ValueType> types) {
    this.rows = rows;
    this.types = types;
  }

  @Override
  public boolean next() {
    if (!rows.hasNext()) {
      return false;
    }
    values = rows.next();
    for (int at = 0; at < values.length; at++) {
      values[at] = SparkTypes.toInternal(values[at], types.get(at));
    }
    return true;
  }

  @Override
  public InternalRow get() {
    return new GenericInternalRow(values);
  }

  @Override
  public void close() {}
}
