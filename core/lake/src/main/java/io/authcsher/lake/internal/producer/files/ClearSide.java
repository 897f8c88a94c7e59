package io.authcsher.lake.internal.producer.files;

import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.table.encoding.ValueRange;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.KeyIndex;
import io.authcsher.lake.internal.table.parquet.ClearWriter;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clear columns of one open file: their Parquet, their ranges, and the keys for its index. */
final class ClearSide {
  private final Schema schema;
  private final ClearWriter parquet;
  private final int[] ordered;
  private final List<ValueRange.Builder> ranges;
  private final List<@Nullable Object> keys = new ArrayList<>();

  ClearSide(Schema schema) {
    this.schema = schema;
    this.parquet = new ClearWriter(schema);
    this.ordered =
        schema.ids(Column.Role.CLEAR).stream()
            .filter(id -> ValueRange.isOrdered(schema.column(id).type()))
            .mapToInt(Integer::intValue)
            .toArray();
    this.ranges = Stream.generate(ValueRange.Builder::new).limit(ordered.length).toList();
  }

  void add(@Nullable Object[] record) {
    parquet.write(record);
    for (int i = 0; i < ordered.length; i++) {
      ranges.get(i).add(record[ordered[i]]);
    }
    if (schema.index() != null) {
      keys.add(record[schema.index()]);
    }
  }

  long valueBytes() {
    return parquet.valueBytes();
  }

  /** Gives the sink the name and bytes of each object to store. */
  DataFile.ClearPart finish(
      String producer, UUID file, TableKeys tableKeys, BiConsumer<String, byte[]> sink) {
    byte[] bytes = parquet.finish();
    sink.accept(DataFile.name(producer, file, ".parquet"), bytes);
    KeyIndex index = new KeyIndex(tableKeys, file, keys.size());
    if (index.exists()) {
      sink.accept(DataFile.name(producer, file, ".index"), index.encode(keys));
    }
    Map<Integer, ValueRange> known = new TreeMap<>();
    IntStream.range(0, ordered.length)
        .forEach(i -> ranges.get(i).build().ifPresent(range -> known.put(ordered[i], range)));
    return new DataFile.ClearPart(
        bytes.length,
        Sha256.hex(bytes),
        known,
        schema.droppedIds().stream()
            .filter(id -> schema.column(id).role() == Column.Role.CLEAR)
            .toList());
  }
}
