package io.authcsher.spark.internal.read;

import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Hands Spark the rows of batches one at a time. That is a little slower, but Spark then notices a
 * cancellation at each row, and not only after a whole batch has gone through a costly join.
 */
final class RowByRow implements PartitionReader<InternalRow> {
  private final PartitionReader<ColumnarBatch> batches;
  private int next;
  private int end;

  RowByRow(PartitionReader<ColumnarBatch> batches) {
    this.batches = batches;
  }

  @Override
  public boolean next() throws IOException {
    while (next == end) {
      if (!batches.next()) {
        return false;
      }
      next = 0;
      end = batches.get().numRows();
    }
    next++;
    return true;
  }

  @Override
  public InternalRow get() {
    return batches.get().getRow(next - 1);
  }

  @Override
  public void close() throws IOException {
    batches.close();
  }
}
