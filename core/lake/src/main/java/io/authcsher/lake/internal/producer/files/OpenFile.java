package io.authcsher.lake.internal.producer.files;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.MaskKeys;
import io.authcsher.lake.internal.scheme.keys.ProducerKeys;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.scheme.shares.StripeSharer;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The records of one file, held in memory as digits until the file is complete. */
final class OpenFile {
  private static final int FIRST_CAPACITY = 16;
  private static final int TARGET_RECORDS = 1 << 20;
  private static final long MAX_SHARE_BYTES = 256 << 20;
  private static final long MAX_CLEAR_BYTES = 64 << 20;

  private final Table table;
  private final Geometry geometry;
  private final Map<Integer, String> partition;
  private final int[] ids;
  private final ColumnBuffer[] columns;
  private final Fit[] shared;
  private final @Nullable ClearSide clear;
  private final int maxRecords;
  private int capacity = FIRST_CAPACITY;
  private int records;

  /**
   * All open files of a writer share their fits, by column id. A file's bounds then do not show
   * that it is the one with the large value.
   */
  OpenFile(Table table, Geometry geometry, Fit[] shared, Map<Integer, String> partition) {
    Schema schema = table.schema();
    this.table = table;
    this.geometry = geometry;
    this.partition = partition;
    this.shared = shared;
    this.ids = schema.ids(Column.Role.PROTECTED).stream().mapToInt(Integer::intValue).toArray();
    this.columns =
        Arrays.stream(ids)
            .mapToObj(id -> new ColumnBuffer(schema.column(id), shared[id], FIRST_CAPACITY))
            .toArray(ColumnBuffer[]::new);
    this.clear = schema.ids(Column.Role.CLEAR).isEmpty() ? null : new ClearSide(schema);
    this.maxRecords = maxRecords();
  }

  /** Takes a record's values by column id. */
  void add(@Nullable Object[] record) {
    if (records == capacity) {
      capacity = Math.min(maxRecords, 2 * capacity);
      Arrays.stream(columns).forEach(column -> column.growTo(capacity));
    }
    for (int at = 0; at < ids.length; at++) {
      columns[at].refit(shared[ids[at]]);
      columns[at].add(record[ids[at]]);
      shared[ids[at]] = columns[at].fit();
    }
    if (clear != null) {
      clear.add(record);
    }
    records++;
  }

  boolean isFull() {
    return records == maxRecords || (clear != null && clear.valueBytes() > MAX_CLEAR_BYTES);
  }

  long bufferedBytes() {
    return records * recordBytes() + (clear == null ? 0 : clear.valueBytes());
  }

  /**
   * Every call draws a new file id, and with it new pads: one pad on two values shows their
   * difference.
   */
  DataFile store(Store store, ProducerKeys keys) {
    Map<Integer, ColumnBuffer> byId = new HashMap<>();
    for (int at = 0; at < ids.length; at++) {
      columns[at].refit(shared[ids[at]]);
      byId.put(ids[at], columns[at]);
    }
    UUID id = RandomIds.next();
    Generation roots = keys.current();
    TableKeys tableKeys = roots.forTable(table.id());
    DataFile file =
        new DataFile(
            id,
            keys.name(),
            roots.number(),
            table.schema().columns().size(),
            records,
            geometry,
            0,
            encodings(),
            partition,
            clear == null ? null : clear.finish(keys.name(), id, tableKeys, store::createFresh),
            table.schema().oneSided()
                ? MaskKeys.wrap(roots.storage(), id, tableKeys.oneSided().mask())
                : null);
    ShareLayout layout = file.layout(table.id(), table.schema());
    store.createFresh(
        layout.name(),
        new ShareFile(layout, roots.storage())
            .encode(
                (stripe, digit, sink) ->
                    new StripeSharer(file.keys(tableKeys, stripe, digit.id()), stripe, digit.bits())
                        .share(
                            requireNonNull(byId.get(digit.id().column()))
                                .valuesOf(digit.id().digit()),
                            sink)));
    return file;
  }

  private long recordBytes() {
    long digits = 0;
    for (ColumnBuffer column : columns) {
      digits += column.digitCount();
    }
    return digits * Integer.BYTES;
  }

  private Map<Integer, Encoding> encodings() {
    Map<Integer, Encoding> encodings = new TreeMap<>();
    IntStream.range(0, ids.length)
        .forEach(at -> encodings.put(ids[at], columns[at].fit().encoding()));
    return encodings;
  }

  /** A file has whole stripes where they fit in memory, since short ones spend more on tags. */
  private int maxRecords() {
    int stripe = geometry.stripeRecords();
    long stripeBytes =
        new DataFile(
                table.id(), "any", 0, 0, stripe, geometry, 0, encodings(), partition, null, null)
            .layout(table.id(), table.schema())
            .bytes();
    long fitting = MAX_SHARE_BYTES * stripe / Math.max(stripeBytes, stripe * recordBytes());
    int most = (int) Math.min(fitting, Math.max(stripe, TARGET_RECORDS));
    int step = most >= stripe ? stripe : Math.min(most, geometry.lanes());
    return most - most % step;
  }
}
