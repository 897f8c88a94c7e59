package io.authcsher.lake.internal.producer.files;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.scheme.keys.ProducerKeys;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.encoding.Widening;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns one task's records into files, which no reader sees until they are committed. */
public final class RecordWriter {
  private static final int MAX_OPEN_FILES = 256;
  private static final long MAX_BUFFERED_BYTES = 384 << 20;
  private static final int MAX_PARTITION_TEXT = 1024;

  private final Table table;
  private final Geometry geometry;
  private final Store store;
  private final ProducerKeys keys;
  private final RecordFilter required;
  private final int[] ids;
  private final int[] inputs;
  private final Fit[] fits;
  private final List<Integer> partitionColumns;
  private final Map<Map<Integer, String>, OpenFile> open = new LinkedHashMap<>(16, 0.75f, true);
  private final List<DataFile> stored = new ArrayList<>();
  private long bufferedBytes;

  public RecordWriter(
      Table table, WritePlan.Layout layout, Store store, ProducerKeys keys, RecordFilter required) {
    this.required = required;
    this.table = table;
    this.geometry = layout.geometry();
    this.store = store;
    this.keys = keys;
    this.ids = table.schema().ids().stream().mapToInt(Integer::intValue).toArray();
    this.inputs = layout.inputs().stream().mapToInt(Integer::intValue).toArray();
    this.fits = new Fit[inputs.length];
    layout.fits().forEach((id, fit) -> fits[id] = fit);
    this.partitionColumns = table.schema().ids(Column.Role.PARTITION);
  }

  /**
   * Takes values of the columns' types or of narrower ones, in the order of the caller's fields.
   */
  public void write(@Nullable Object[] values) {
    @Nullable Object[] record = new Object[inputs.length];
    for (int id : ids) {
      Column column = table.schema().column(id);
      Object value = inputs[id] < 0 ? null : Widening.apply(values[inputs[id]], column.type());
      record[id] = column.traits().admit(column.name(), value);
    }
    if (!required.equals(RecordFilter.ALL)
        && !required.test().test(required.columns().stream().map(id -> record[id]).toArray())) {
      throw new InvalidInputException(
          "A record does not meet the condition of replaceWhere, REPLACE WHERE or PARTITION. Filter"
              + " the data by the same condition.");
    }
    Map<Integer, String> partition = partitionOf(record);
    OpenFile file =
        open.computeIfAbsent(partition, key -> new OpenFile(table, geometry, fits, key));
    bufferedBytes -= file.bufferedBytes();
    file.add(record);
    bufferedBytes += file.bufferedBytes();
    if (file.isFull()) {
      store(partition);
    }
    while (open.size() > MAX_OPEN_FILES || bufferedBytes > MAX_BUFFERED_BYTES) {
      storeLeastRecent();
    }
  }

  public List<DataFile> finish() {
    while (!open.isEmpty()) {
      storeLeastRecent();
    }
    return stored();
  }

  /** Returns the files written so far, for whoever must delete them. */
  public List<DataFile> stored() {
    return List.copyOf(stored);
  }

  private void storeLeastRecent() {
    store(open.keySet().iterator().next());
  }

  private void store(Map<Integer, String> partition) {
    OpenFile file = requireNonNull(open.remove(partition));
    bufferedBytes -= file.bufferedBytes();
    stored.add(file.store(store, keys));
  }

  private Map<Integer, String> partitionOf(@Nullable Object[] record) {
    if (partitionColumns.isEmpty()) {
      return Map.of();
    }
    Map<Integer, String> partition = new TreeMap<>();
    for (int id : partitionColumns) {
      Object value = record[id];
      if (value != null) {
        Column column = table.schema().column(id);
        String text = Values.toText(value);
        if (text.length() > MAX_PARTITION_TEXT) {
          throw new InvalidInputException(
              "Column %s holds a value of over 1024 characters, too long to partition by. Name it in 'clear' instead."
                  .formatted(quote(column.name())));
        }
        partition.put(id, text);
      }
    }
    return partition;
  }
}
