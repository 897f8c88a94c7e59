package io.authcsher.lake.internal.producer.upkeep;

import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Deletes a producer's objects that no retained version needs, and for the owner the log before
 * those versions. It first commits what it will delete, so a writer whose new files are among them
 * fails instead of committing them.
 */
public final class Vacuum {
  private static final int OBJECTS_PER_COMMIT = 200_000;
  private static final Pattern OURS =
      Pattern.compile(
          ".*/([0-9a-f-]{36}(-\\d+\\.shares|\\.parquet|\\.index|\\.checkpoint)|\\d{20}-[0-9a-f]{64}|\\.unfinished-.*)");

  private final TableWriter tables;
  private final Snapshot start;
  private final Location location;
  private final Set<String> needed = new HashSet<>();
  private final List<Store.Item> old;
  private final long oldest;
  private long examined;
  private List<Store.Item> doomed = List.of();

  /** Keeps every version from the oldest on, and whatever was written since the cutoff. */
  private Vacuum(TableWriter tables, Snapshot start, long oldest, Instant cutoff) {
    Location table = start.location();
    Head head = start.head();
    Registry registry = tables.log().registry();
    this.tables = tables;
    this.location = table;
    this.start = start;
    this.oldest = Math.max(head.oldest(), oldest);
    Stream<String> folders =
        Stream.concat(
            Stream.of(DataFile.folderOf(tables.keys().name())),
            Stream.of(Commit.FOLDER).filter(log -> head.owner().equals(tables.keys().name())));
    // Only our own files directly in these folders count, since other tables and users' files may
    // lie below a table.
    this.old =
        folders
            .flatMap(
                folder ->
                    tables.stores().at(table).walk(folder).stream()
                        .filter(item -> item.name().lastIndexOf('/') == folder.length()))
            .filter(item -> item.written().isBefore(cutoff) && OURS.matcher(item.name()).matches())
            .toList();

    Snapshot first = tables.log().replay(table, registry.head(table, this.oldest).orElseThrow());
    first.files().forEach(file -> needed.addAll(file.objects()));
    tables
        .log()
        .back(table, first.head(), first.head().base())
        .forEach(entry -> keepCheckpoint(entry.commit()));
    keepCommits(first.head(), first.head().base());
    this.examined = this.oldest;
  }

  /** Unless it abandons them, it refuses a log with commits that the authority does not know. */
  public static Vacuum keeping(
      TableWriter tables, Location table, Duration retention, boolean abandons) {
    Instant cutoff = tables.log().registry().clock().instant().minus(retention);
    Snapshot start = startOf(tables, table);
    Vacuum vacuum =
        new Vacuum(
            tables,
            start,
            AsOf.versionAt(tables.log().registry(), table, start.head(), cutoff),
            cutoff);
    if (!abandons) {
      new Strays(tables, table).requireNone();
    }
    return vacuum;
  }

  /** Deletes all that no version from that one on needs, however new. */
  static void everythingBefore(TableWriter tables, Location table, long version) {
    int deleted;
    do {
      deleted = new Vacuum(tables, startOf(tables, table), version, Instant.MAX).run().size();
    } while (deleted == OBJECTS_PER_COMMIT);
  }

  /** A dropped table is replayed too, since it may still have other producers' files. */
  private static Snapshot startOf(TableWriter tables, Location table) {
    return tables
        .log()
        .registry()
        .lastHead(table)
        .filter(Head::dropped)
        .map(head -> tables.log().replay(table, head))
        .orElseGet(() -> tables.writable(table));
  }

  /** Returns what {@link #run} would delete now. */
  public List<Store.Item> candidates() {
    changeFor(start);
    return doomed;
  }

  /** Returns what it deleted. */
  public List<Store.Item> run() {
    tables.commit(WritePlan.within(start, Action.VACUUM), Change.NONE, this::changeFor);
    Store store = tables.stores().at(location);
    doomed.forEach(item -> store.delete(item.name()));
    return doomed;
  }

  private Change changeFor(Snapshot parent) {
    tables
        .log()
        .back(location, parent.head(), examined + 1)
        .forEach(
            entry -> {
              entry.commit().added().forEach(file -> needed.addAll(file.objects()));
              keepCheckpoint(entry.commit());
            });
    keepCommits(parent.head(), examined + 1);
    examined = parent.head().version();
    // A commit for a later version may still be acknowledged. One for an earlier version never can.
    doomed =
        old.stream()
            .filter(item -> !needed.contains(item.name()) && versionOf(item) <= examined)
            .limit(OBJECTS_PER_COMMIT)
            .toList();
    return doomed.isEmpty()
        ? Change.NONE
        : new Change(
            List.of(),
            List.of(),
            null,
            new Commit.Vacuum(
                oldest,
                doomed.stream()
                    .map(Store.Item::name)
                    .filter(name -> !name.startsWith(Commit.FOLDER))
                    .toList()));
  }

  private void keepCheckpoint(Commit commit) {
    if (commit.checkpoint() != null) {
      commit.checkpoint().parts().forEach(part -> needed.add(part.name()));
    }
  }

  private void keepCommits(Head head, long backTo) {
    LongStream.rangeClosed(backTo, head.version())
        .forEach(
            version ->
                needed.add(
                    Commit.name(
                        version,
                        tables.log().registry().head(location, version).orElseThrow().hash())));
  }

  private static long versionOf(Store.Item item) {
    return Strays.versionOf(item.name().substring(item.name().lastIndexOf('/') + 1));
  }
}
