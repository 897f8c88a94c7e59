package io.authcsher.lake.internal.producer.upkeep;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Erasure;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.OtherProducers;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.log.TableLog;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes a producer's matching records out of every version of a table. Files are never changed, so
 * the versions that had such a record go whole.
 */
public record Eraser(TableWriter tables, Location location, Function<Schema, Examiner> examiners) {

  /** The files that the table has had under one id, with the last schema of that time. */
  private static final class Life {
    final Map<UUID, DataFile> files = new LinkedHashMap<>();
    Table table;

    Life(Table table) {
      this.table = table;
    }
  }

  public Erasure run() {
    Snapshot start = tables.writable(location);
    String self = tables.producer();
    Examiner current = examiners.apply(start.schema());
    new Strays(tables, location).requireNone();
    long deleted =
        Deletion.run(
            tables,
            tables.planWithin(start, Action.DELETE, Map.of()).with(OtherProducers.KEEP),
            current);

    Head head = tables.log().registry().requireHead(location);
    List<TableLog.Entry> vacuums = tables.log().vacuumsAfter(location, head, head.oldest());
    Set<String> vacuumed = objectsOf(vacuums.stream());
    Set<String> holders = new TreeSet<>();
    // The log has clear values of files that are gone, and that nobody can test any more.
    boolean inLog = hasRemovalsBefore(head);
    for (Life life : lives(head)) {
      Map<Boolean, List<DataFile>> stored =
          life.files.values().stream()
              .collect(
                  Collectors.partitioningBy(
                      file -> file.objects().stream().noneMatch(vacuumed::contains)));
      inLog |= !requireNonNull(stored.get(false)).isEmpty();
      suspects(life.table, requireNonNull(stored.get(true)), start)
          .forEach(file -> holders.add(file.producer()));
    }
    boolean hadRecords = holders.remove(self);
    if (hadRecords) {
      removeTraces();
    }
    // Only the owner can shorten the log.
    boolean owns = self.equals(head.owner());
    boolean dropsVersions = hadRecords || (owns && inLog);
    if (dropsVersions && owns) {
      tables.checkpoint(location);
    } else if (hadRecords || inLog) {
      holders.add(head.owner());
    }
    Vacuum.everythingBefore(
        tables,
        location,
        dropsVersions ? tables.log().registry().requireHead(location).version() : head.oldest());
    // An earlier run may have stopped between listing its files and deleting them.
    Store store = tables.stores().at(location);
    Set<String> listed = objectsOf(vacuums.stream().filter(entry -> entry.signer().equals(self)));
    store.walk(DataFile.folderOf(self)).stream()
        .map(Store.Item::name)
        .filter(listed::contains)
        .forEach(store::delete);
    return new Erasure(deleted, dropsVersions, List.copyOf(holders));
  }

  private static Set<String> objectsOf(Stream<TableLog.Entry> vacuums) {
    return vacuums
        .flatMap(entry -> requireNonNull(entry.commit().vacuum()).objects().stream())
        .collect(Collectors.toSet());
  }

  private boolean hasRemovalsBefore(Head head) {
    Head oldest = tables.log().registry().head(location, head.oldest()).orElseThrow();
    return tables
        .log()
        .back(location, oldest, oldest.base())
        .anyMatch(entry -> !entry.commit().removed().isEmpty());
  }

  private void removeTraces() {
    Snapshot table = tables.writable(location);
    Traces traces = new Traces(table.schema());
    List<DataFile> telling =
        table.filesOf(tables.producer()).stream()
            .filter(file -> traces.inDroppedColumn(file) || traces.inBounds(file))
            .toList();
    if (!telling.isEmpty()) {
      tables.commit(
          WritePlan.within(table, Action.REWRITE),
          Change.replacing(
              telling,
              telling.stream()
                  .flatMap(
                      file ->
                          tables
                              .copy(
                                  table.table(),
                                  List.of(file),
                                  traces.without(file),
                                  record -> true)
                              .stream())
                  .toList()));
    }
  }

  /**
   * Returns the files that may hold a match. If a replaced table had other columns, that is all of
   * its files.
   */
  private List<DataFile> suspects(Table table, List<DataFile> files, Snapshot current) {
    if (!table.id().equals(current.tableId())
        && !table.schema().fields().equals(current.schema().fields())) {
      return files;
    }
    return Stream.concat(
            examiners.apply(table.schema()).matching(table, files).stream(),
            files.stream().filter(new Traces(table.schema())::inDroppedColumn))
        .toList();
  }

  private Collection<Life> lives(Head head) {
    Snapshot first =
        tables
            .log()
            .replay(location, tables.log().registry().head(location, head.oldest()).orElseThrow());
    Life life = new Life(first.table());
    for (DataFile file : first.files()) {
      life.files.put(file.id(), file);
    }
    List<Life> lives = new ArrayList<>(List.of(life));
    Deque<Commit> commits = new ArrayDeque<>();
    tables
        .log()
        .back(location, head, head.oldest() + 1)
        .forEach(entry -> commits.push(entry.commit()));
    for (Commit commit : commits) {
      if (commit.schema() != null) {
        Table next = new Table(location, commit.tableId(), commit.schema());
        if (!next.id().equals(life.table.id())) {
          life = new Life(next);
          lives.add(life);
        }
        life.table = next;
      }
      for (DataFile file : commit.added()) {
        life.files.put(file.id(), file);
      }
    }
    return lives;
  }
}
