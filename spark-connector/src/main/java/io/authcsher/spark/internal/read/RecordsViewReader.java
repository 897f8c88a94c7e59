package io.authcsher.spark.internal.read;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.jspecify.annotations.Nullable;

/**
 * A task of the records view: clear columns through the keeper, and for a compiled query where each
 * record is stored.
 */
public final class RecordsViewReader implements PartitionReader<InternalRow> {
  public static final String POSITIONS = "__authcsher_positions";
  public static final String FILE = "__authcsher_file";
  public static final String RECORD = "__authcsher_record";

  public static final int FILE_ID = -1;
  static final int RECORD_ID = -2;

  record Factory(Settings settings, String table, List<Integer> columns)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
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
  private final @Nullable Object[] values;
  private final InternalRow row;
  private List<IntFunction<@Nullable Object>> cells = List.of();
  private int next;
  private int end;

  private RecordsViewReader(
      TableReader reader, Table table, List<DataFile> files, List<Integer> columns) {
    this.reader = reader;
    this.table = table;
    this.files = files.iterator();
    this.columns = columns;
    this.values = new Object[columns.size()];
    this.row = new GenericInternalRow(values);
  }

  /** Returns half of a file's random id, which is enough to tell a table's files apart. */
  public static long numberOf(DataFile file) {
    return file.id().getMostSignificantBits();
  }

  @Override
  public boolean next() {
    if (next == end) {
      if (!files.hasNext()) {
        return false;
      }
      DataFile file = files.next();
      Map<Integer, List<@Nullable Object>> clear = reader.clearColumns(table, file, columns);
      cells = columns.stream().map(id -> cellsOf(file, id, table.schema(), clear)).toList();
      next = 0;
      end = file.records();
    }
    for (int at = 0; at < values.length; at++) {
      values[at] = cells.get(at).apply(next);
    }
    next++;
    return true;
  }

  @Override
  public InternalRow get() {
    return row;
  }

  @Override
  public void close() {}

  private static IntFunction<@Nullable Object> cellsOf(
      DataFile file, int id, Schema schema, Map<Integer, List<@Nullable Object>> values) {
    if (id < 0) {
      Long number = numberOf(file);
      return id == FILE_ID ? record -> number : record -> record;
    }
    List<@Nullable Object> column = requireNonNull(values.get(id));
    ValueType type = schema.column(id).type();
    return record -> SparkTypes.toInternal(column.get(record), type);
  }
}
