package io.authcsher.lake.internal.producer.upkeep;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.files.VerifiedDigits;
import io.authcsher.lake.internal.producer.plan.TableFolder;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.KeyIndex;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Checkpoint;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.log.TableLog;
import io.authcsher.lake.internal.table.parquet.ClearReader;
import io.authcsher.lake.internal.table.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks every stored byte of a table that this producer has the keys for, and goes on after
 * finding damage.
 */
public record Scrub(TableWriter tables) {
  private static final int MAX_NAMED = 20;

  /**
   * Returns how many of the producer's own files it checked. Of the others' it checks the sizes and
   * the clear columns.
   */
  public int run(Location location) {
    TableLog log = TableLog.inStores(tables.log().registry(), tables.stores());
    Snapshot table = log.read(location);
    Store store = tables.stores().at(location);
    List<String> problems = new ArrayList<>();
    java.util.function.Consumer<Runnable> check =
        step -> {
          try {
            step.run();
          } catch (IntegrityException e) {
            problems.add(String.valueOf(e.getMessage()));
          }
        };
    check.accept(new TableFolder(log.registry(), store, location)::requireNoLaterLog);
    check.accept(() -> checkHistory(log, table));
    Map<String, Long> sizes =
        store.walk(DataFile.FOLDER).stream()
            .collect(Collectors.toMap(Store.Item::name, Store.Item::bytes));
    table.files().forEach(file -> check.accept(() -> checkFile(store, table, file, sizes)));
    if (!problems.isEmpty()) {
      throw new IntegrityException(
          "Table %s has %s problems.%n%s"
              .formatted(
                  quote(location),
                  problems.size(),
                  String.join("\n", problems.subList(0, Math.min(MAX_NAMED, problems.size())))));
    }
    return table.filesOf(tables.keys().name()).size();
  }

  /** Replays the whole retained log, so a checkpoint that leaves out or alters a file shows too. */
  private void checkHistory(TableLog log, Snapshot latest) {
    Location location = latest.location();

    Snapshot replayed = null;
    for (long version = latest.head().oldest(); version <= latest.head().version(); version++) {
      Head head = log.registry().head(location, version).orElseThrow();
      // This runs only where a new checkpoint begins, since each replay costs as much as the table
      // has files.
      if (replayed == null
          || head.base() != replayed.head().base()
          || version == latest.head().version()) {
        Snapshot asRead = TableLog.inStores(log.registry(), tables.stores()).replay(location, head);
        replayed = replayed == null ? asRead : log.extend(replayed, head);
        if (!Checkpoint.LISTING
                .toText(replayed.files())
                .equals(Checkpoint.LISTING.toText(asRead.files()))
            || !replayed.schema().equals(asRead.schema())
            || !replayed.epochs().equals(asRead.epochs())) {
          throw new IntegrityException(
              "The checkpoint that version %s rests on differs from the commits before it. Ask the table's owner why."
                  .formatted(version));
        }
      }
    }
  }

  private void checkFile(Store store, Snapshot table, DataFile file, Map<String, Long> sizes) {
    ShareLayout layout = file.layout(table.tableId(), table.schema());
    if (sizes.getOrDefault(layout.name(), -1L) != layout.bytes()) {
      throw damaged(layout.name());
    }
    List<Integer> clear = table.schema().ids(Column.Role.CLEAR);
    Map<Integer, List<@Nullable Object>> columns =
        ClearReader.read(
            (name, maxBytes) -> store.read(name, 0, maxBytes), table.schema(), file, clear);
    if (!file.producer().equals(tables.keys().name())) {
      return;
    }
    for (Stripe stripe : file.stripes()) {
      layout
          .digits()
          .forEach(
              digit ->
                  new VerifiedDigits(tables.keys()).digits(store, file, layout, stripe, digit));
    }
    KeyIndex index =
        new KeyIndex(
            tables.keys().generation(file.generation()).forTable(table.tableId()),
            file.id(),
            file.records());
    if (table.schema().index() != null && index.exists()) {
      byte[] expected = index.encode(requireNonNull(columns.get(table.schema().index())));
      if (store
          .read(file.indexName(), 0, expected.length + 1)
          .filter(found -> Arrays.equals(found, expected))
          .isEmpty()) {
        throw damaged(file.indexName());
      }
    }
  }

  private static IntegrityException damaged(String name) {
    return new IntegrityException(
        "The table's file %s is missing or damaged. Restore it from a backup.".formatted(name));
  }
}
