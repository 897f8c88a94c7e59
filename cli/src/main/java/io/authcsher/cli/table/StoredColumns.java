package io.authcsher.cli.table;

import static java.util.Objects.requireNonNull;

import io.authcsher.cli.input.text.StoredColumn;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.parquet.ClearReader;
import io.authcsher.lake.internal.table.schema.Column;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a reader of files must know about the table that a file is added to. */
record StoredColumns(Snapshot table, Store store) {
  /** Returns no columns if there is no such table. */
  static List<StoredColumn> of(Wiring wiring, String name) {
    Location location = wiring.locate(name);
    if (wiring.registry(Role.PRODUCER).head(location).isEmpty()) {
      return List.of();
    }
    StoredColumns stored =
        new StoredColumns(wiring.producerLog().read(location), wiring.stores().at(location));
    return stored.table.schema().ids().stream().map(stored::describe).toList();
  }

  private StoredColumn describe(int id) {
    Column column = table.schema().column(id);
    if (column.role() != Column.Role.PROTECTED) {
      return new StoredColumn(
          column.field(),
          true,
          table.hasOnlyNulls(id) && table.records() > 0,
          () -> clearValues(id));
    }
    Bins bins = column.bins();
    List<String> categories = bins == null || bins.buckets() ? List.of() : bins.values();
    return new StoredColumn(
        column.field(),
        !categories.isEmpty(),
        false,
        () -> categories.stream().map(text -> Values.fromText(column.type(), text)));
  }

  private Stream<Object> clearValues(int id) {
    return Iterators.stream(
            Iterators.flatten(table.files().iterator(), file -> valuesIn(file, id).iterator()))
        .filter(Objects::nonNull);
  }

  private List<@Nullable Object> valuesIn(DataFile file, int id) {
    if (table.schema().column(id).role() == Column.Role.PARTITION) {
      return Collections.singletonList(file.partitionValue(table.schema(), id));
    }
    return requireNonNull(
        ClearReader.read(
                (name, maxBytes) -> store.read(name, 0, maxBytes),
                table.schema(),
                file,
                List.of(id))
            .get(id));
  }
}
