package io.authcsher.lake.internal.consumer.arrange;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.scheme.keys.ConsumerKeys;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.KeyIndex;
import io.authcsher.lake.internal.table.parquet.ClearReader;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the records that a scan reads, fetching no more of a file's clear side than that takes. */
public final class Selector {
  private final Wanted wanted;
  private final Schema schema;
  private final RecordFilter filter;
  private final Keeper keeper;
  private final ConsumerKeys tableKeys;
  private final Function<DataFile, Map<Object, Integer>> candidates;

  public Selector(Wanted wanted, RecordFilter filter, Keeper keeper, ConsumerKeys tableKeys) {
    this.wanted = wanted;
    this.schema = wanted.table().schema();
    this.filter = filter;
    this.keeper = keeper;
    this.tableKeys = tableKeys;
    this.candidates = wanted.picks() == null ? file -> Map.of() : wanted.picks().candidates(schema);
  }

  Selection select(DataFile file) {
    Selection selection = new Selection(file, new BitSet(), new HashMap<>(), new HashMap<>());
    for (int id : schema.ids(Column.Role.PARTITION)) {
      Object value = file.partitionValue(schema, id);
      selection.columns().put(id, record -> value);
    }
    if (wanted.picks() == null) {
      selection.records().set(0, file.records());
    } else {
      pick(selection, wanted.picks().column(), candidates.apply(file));
    }
    if (!selection.records().isEmpty()) {
      load(
          selection,
          Stream.of(wanted.listed(), wanted.groupBy(), filter.columns())
              .flatMap(List::stream)
              .toList());
    }
    if (!filter.equals(RecordFilter.ALL)) {
      Arrays.stream(selection.records().stream().toArray())
          .filter(record -> !filter.test().test(selection.values(filter.columns(), record)))
          .forEach(selection.records()::clear);
    }
    return selection;
  }

  private void pick(Selection selection, int column, Map<Object, Integer> keys) {
    DataFile file = selection.file();
    KeyIndex index =
        new KeyIndex(
            tableKeys.tableKeys(file.producer(), wanted.table().id(), file.generation()),
            file.id(),
            file.records());
    if (file.records() == 1 && file.range(schema, column).isPresent()) {
      keys.forEach((key, rank) -> selection.columns().put(column, record -> key));
      keys.values().forEach(rank -> selection.ranks().put(0, rank));
    } else if (Objects.equals(schema.index(), column) && index.isWorthUsingFor(keys.size())) {
      Map<Integer, Object> found = new HashMap<>();
      for (Object key : keys.keySet()) {
        index
            .recordsOf(
                key,
                page ->
                    keeper.read(
                        wanted.table().location(),
                        file.indexName(),
                        KeyIndex.offsetOf(page),
                        KeyIndex.PAGE_BYTES))
            .forEach(record -> found.put(record, key));
      }
      found.forEach((record, key) -> selection.ranks().put(record, requireNonNull(keys.get(key))));
      selection.columns().put(column, found::get);
    } else if (!keys.isEmpty()) {
      load(selection, List.of(column));
      for (int record = 0; record < file.records(); record++) {
        Object key = selection.value(column, record);
        Integer rank = key == null ? null : keys.get(key);
        if (rank != null) {
          selection.ranks().put(record, rank);
        }
      }
    }
    selection.ranks().keySet().forEach(selection.records()::set);
  }

  private void load(Selection selection, List<Integer> columns) {
    List<Integer> missing =
        columns.stream().filter(id -> !selection.columns().containsKey(id)).toList();
    ClearReader.read(
            (name, maxBytes) -> keeper.read(wanted.table().location(), name, 0, maxBytes),
            schema,
            selection.file(),
            missing)
        .forEach((id, values) -> selection.columns().put(id, values::get));
  }
}
