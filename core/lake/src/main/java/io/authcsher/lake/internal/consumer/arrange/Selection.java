package io.authcsher.lake.internal.consumer.arrange;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.table.file.DataFile;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The records of one file that a scan reads, and their clear values.
 *
 * @param ranks by record, its key's place in the order; empty unless records were picked by key
 */
record Selection(
    DataFile file,
    BitSet records,
    Map<Integer, Integer> ranks,
    Map<Integer, IntFunction<@Nullable Object>> columns) {
  @Nullable Object value(int column, int record) {
    return requireNonNull(columns.get(column)).apply(record);
  }

  @Nullable Object[] values(List<Integer> ids, int record) {
    @Nullable Object[] values = new Object[ids.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(ids.get(i), record);
    }
    return values;
  }

  /** Lets go of the values of other records, so that many files can be held at once. */
  Selection compacted() {
    Map<Integer, IntFunction<@Nullable Object>> kept = new HashMap<>();
    for (int column : columns.keySet()) {
      Map<Integer, @Nullable Object> values = new HashMap<>();
      records.stream().forEach(record -> values.put(record, value(column, record)));
      kept.put(column, values::get);
    }
    return new Selection(file, records, ranks, kept);
  }
}
