package io.authcsher.lake.internal.kernel.scan;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.table.RecordReader;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.parquet.ClearReader;
import io.authcsher.lake.internal.table.parquet.ClearValues;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A read that gives a row for each record. Equal scans read the same.
 *
 * @param table the table, as JSON
 * @param columns ids of the table's columns, or {@link #FILE} or {@link #RECORD}
 */
public record RecordScan(Settings settings, String table, List<Integer> columns)
    implements Serializable {
  /** This column holds the {@link DataFile#number} of a record's file. */
  public static final int FILE = -1;

  /** This column holds a record's position in its file. Only {@link #clearColumns} gives it. */
  public static final int RECORD = -2;

  private static final int BATCH_RECORDS = 1 << 13;

  public static RecordScan of(Settings settings, Snapshot table, List<Integer> columns) {
    return new RecordScan(settings, Json.write(table.table()), columns);
  }

  public List<ValueType> types() {
    Schema schema = parsed().schema();
    return columns.stream()
        .map(
            id ->
                id == FILE
                    ? ValueType.LONG
                    : id == RECORD ? ValueType.INT : schema.column(id).type())
        .toList();
  }

  /**
   * Reads the records as their producer, which checks them against their tags. The caller may
   * change a row.
   */
  public Iterator<@Nullable Object[]> ownRecords(List<DataFile> files) {
    Table parsed = parsed();
    RecordReader reader = new Wiring(settings).recordReader();
    List<Integer> stored = columns.stream().filter(id -> id != FILE).toList();
    return Iterators.flatten(
        files.iterator(),
        file ->
            Iterators.map(
                reader.read(parsed, List.of(file), stored), record -> rowOf(file, record)));
  }

  /** Reads clear and partition columns as the consumer, through the keeper. */
  public Batches clearColumns(List<DataFile> files) {
    return new Batches(new Wiring(settings).tableReader(), parsed(), files, columns);
  }

  private Table parsed() {
    return Json.read(table, Table.class);
  }

  private @Nullable Object[] rowOf(DataFile file, @Nullable Object[] record) {
    @Nullable Object[] row = new Object[columns.size()];
    for (int at = 0, next = 0; at < row.length; at++) {
      row[at] = columns.get(at) == FILE ? (Object) file.number() : record[next++];
    }
    return row;
  }

  /** Some consecutive records of one file, column by column. */
  public record Batch(int records, List<ClearValues> columns) {}

  /** One task's batches. */
  public static final class Batches implements AutoCloseable {
    private final TableReader reader;
    private final Table table;
    private final Iterator<DataFile> files;
    private final List<Integer> columns;
    private @Nullable ClearReader clear;
    private long fileNumber;
    private int next;
    private int end;

    private Batches(TableReader reader, Table table, List<DataFile> files, List<Integer> columns) {
      this.reader = reader;
      this.table = table;
      this.files = files.iterator();
      this.columns = columns;
    }

    /** Returns null after the last. */
    public @Nullable Batch next() {
      if (next == end) {
        close();
        if (!files.hasNext()) {
          return null;
        }
        DataFile file = files.next();
        clear = reader.clearColumns(table, file, columns.stream().filter(id -> id >= 0).toList());
        fileNumber = file.number();
        next = 0;
        end = file.records();
      }
      int count = Math.min(BATCH_RECORDS, end - next);
      Map<Integer, ClearValues> values = requireNonNull(clear).next(count);
      values.put(FILE, ClearValues.counting(ValueType.LONG, fileNumber, 0, count));
      values.put(RECORD, ClearValues.counting(ValueType.INT, next, 1, count));
      next += count;
      return new Batch(count, columns.stream().map(id -> requireNonNull(values.get(id))).toList());
    }

    @Override
    public void close() {
      if (clear != null) {
        clear.close();
        clear = null;
      }
    }
  }
}
