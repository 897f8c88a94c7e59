package io.authcsher.spark.internal.read;

import io.authcsher.lake.internal.kernel.scan.RecordScan;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * A task of the records view: clear columns through the keeper, and for a compiled query where each
 * record is stored.
 */
public final class RecordsViewReader implements PartitionReader<ColumnarBatch> {
  public static final String POSITIONS = "__authcsher_positions";
  public static final String FILE = "__authcsher_file";
  public static final String RECORD = "__authcsher_record";

  record Factory(RecordScan scan, boolean columnar) implements PartitionReaderFactory {
    @Override
    public boolean supportColumnarReads(InputPartition partition) {
      return columnar;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      return new RowByRow(createColumnarReader(partition));
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      return new RecordsViewReader(scan.clearColumns(((FileSet) partition).files()));
    }
  }

  private final RecordScan.Batches batches;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);

  private RecordsViewReader(RecordScan.Batches batches) {
    this.batches = batches;
  }

  @Override
  public boolean next() {
    RecordScan.Batch next = batches.next();
    if (next == null) {
      return false;
    }
    batch =
        new ColumnarBatch(
            next.columns().stream().map(ClearVector::new).toArray(ColumnVector[]::new),
            next.records());
    return true;
  }

  @Override
  public ColumnarBatch get() {
    return batch;
  }

  @Override
  public void close() {
    batches.close();
  }
}
