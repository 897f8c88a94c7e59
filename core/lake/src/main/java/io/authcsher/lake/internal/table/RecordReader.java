package io.authcsher.lake.internal.table;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.parquet.ClearReader;
import io.authcsher.lake.internal.table.schema.ColumnCodec;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a table's files back into records, for a party that can recover their digits. */
public record RecordReader(Stores stores, DigitSource source) {
  public static final int BUFFER_BYTES = 8 << 20;

  public interface DigitSource {
    boolean isOwn(DataFile file);

    /** Throws unless this party may read the file. */
    void requireReadable(DataFile file);

    /** Returns one digit of every record of a stripe. */
    int[] digits(
        Store table, DataFile file, ShareLayout layout, Stripe stripe, ShareLayout.Digit digit);
  }

  public Iterator<@Nullable Object[]> read(Snapshot table) {
    return read(table.table(), ownPart(table).files(), table.schema().ids());
  }

  /**
   * Returns the table with only the files that this party may read, and refuses a table that has
   * only others.
   */
  public Snapshot ownPart(Snapshot table) {
    List<DataFile> own = table.files().stream().filter(source::isOwn).toList();
    List<DataFile> files = own.isEmpty() ? table.files() : own;
    files.forEach(source::requireReadable);
    return new Snapshot(
        table.location(), table.head(), table.schema(), files, table.epochs(), null);
  }

  /** Each record holds the given columns, in their order. Anyone may read the clear ones. */
  public Iterator<@Nullable Object[]> read(
      Table table, List<DataFile> files, List<Integer> columns) {
    if (columns.stream().anyMatch(id -> table.schema().column(id).encoding() != null)) {
      files.forEach(source::requireReadable);
    }
    Store store = stores.at(table.location());
    return Iterators.flatten(files.iterator(), file -> read(store, table, file, columns));
  }

  private Iterator<@Nullable Object[]> read(
      Store store, Table table, DataFile file, List<Integer> columns) {
    Map<Integer, List<@Nullable Object>> clear =
        ClearReader.read(
            (name, maxBytes) -> store.read(name, 0, maxBytes), table.schema(), file, columns);
    return Iterators.flatten(
        file.stripes().iterator(),
        stripe -> {
          List<IntFunction<@Nullable Object>> readers = new ArrayList<>();
          for (int id : columns) {
            readers.add(
                switch (table.schema().column(id).role()) {
                  case PROTECTED ->
                      file.has(id) ? recover(store, table, file, stripe, id) : record -> null;
                  case CLEAR ->
                      requireNonNull(clear.get(id)).subList(stripe.firstRecord(), file.records())
                          ::get;
                  case PARTITION ->
                      Collections.nCopies(stripe.records(), file.partitionValue(table.schema(), id))
                          ::get;
                });
          }
          return IntStream.range(0, stripe.records())
              .mapToObj(record -> valuesOf(readers, record))
              .iterator();
        });
  }

  private static @Nullable Object[] valuesOf(
      List<IntFunction<@Nullable Object>> readers, int record) {
    @Nullable Object[] values = new Object[readers.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = readers.get(i).apply(record);
    }
    return values;
  }

  private IntFunction<@Nullable Object> recover(
      Store store, Table table, DataFile file, Stripe stripe, int column) {
    ShareLayout layout = file.layout(table.id(), table.schema());
    int[][] digits =
        layout.digits().stream()
            .filter(digit -> digit.id().column() == column)
            .map(digit -> source.digits(store, file, layout, stripe, digit))
            .toArray(int[][]::new);
    ColumnCodec codec =
        new ColumnCodec(table.schema().column(column), file.encoding(column), false);
    return record -> codec.decode(digits, record);
  }
}
