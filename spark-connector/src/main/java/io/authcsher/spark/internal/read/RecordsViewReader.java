package io.authcsher.spark.internal.read;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.parquet.ClearReader;
import io.authcsher.lake.internal.table.parquet.ClearValues;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * A task of the records view: clear columns through the keeper, and for a compiled query where each
 * record is stored.
 */
public final class RecordsViewReader implements PartitionReader<ColumnarBatch> {
  public static final String POSITIONS = "__authcsher_positions";
  public static final String FILE = "__authcsher_file";
  public static final String RECORD = "__authcsher_record";

  public static final int FILE_ID = -1;
  static final int RECORD_ID = -2;

  private static final int BATCH_RECORDS = 1 << 13;

  record Factory(Settings settings, String table, List<Integer> columns, boolean columnar)
      implements PartitionReaderFactory {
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
      return new RecordsViewReader(
          Kernel.of(settings).consumer(),
          Json.read(table, Table.class),
          ((FileSet) partition).files(),
          columns);
    }
  }

  private final TableReader reader;
  private final Table table;
  private final Iterator<DataFile> files;
  private final List<Integer> columns;
  private @Nullable ClearReader clear;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
  private long fileNumber;
  private int next;
  private int end;

  private RecordsViewReader(
      TableReader reader, Table table, List<DataFile> files, List<Integer> columns) {
    this.reader = reader;
    this.table = table;
    this.files = files.iterator();
    this.columns = columns;
  }

  /** Returns half of the file's random id, which is enough to tell a table's files apart. */
  public static long numberOf(DataFile file) {
    return file.id().getMostSignificantBits();
  }

  @Override
  public boolean next() {
    if (next == end) {
      close();
      if (!files.hasNext()) {
        return false;
      }
      DataFile file = files.next();
      clear = reader.clearColumns(table, file, columns.stream().filter(id -> id >= 0).toList());
      fileNumber = numberOf(file);
      next = 0;
      end = file.records();
    }
    int count = Math.min(BATCH_RECORDS, end - next);
    Map<Integer, ClearValues> values = requireNonNull(clear).next(count);
    values.put(FILE_ID, ClearValues.counting(ValueType.LONG, fileNumber, 0, count));
    values.put(RECORD_ID, ClearValues.counting(ValueType.INT, next, 1, count));
    batch =
        new ColumnarBatch(
            columns.stream()
                .map(id -> new ClearVector(requireNonNull(values.get(id))))
                .toArray(ColumnVector[]::new),
            count);
    next += count;
    return true;
  }

  @Override
  public ColumnarBatch get() {
    return batch;
  }

  @Override
  public void close() {
    if (clear != null) {
      clear.close();
      clear = null;
    }
  }
}
