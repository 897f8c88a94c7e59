package io.authcsher.lake.internal.table.log;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads tables' logs from an untrusted source, back from the head that the authority holds. */
public final class TableLog {
  /** A range of a table's object, unchecked. */
  public interface Source {
    Optional<byte[]> read(Location table, String name, long offset, int length);
  }

  public record Entry(String signer, Commit commit) {}

  private final Registry registry;
  private final Source source;
  private final Map<Location, Snapshot> latest = new ConcurrentHashMap<>();

  public TableLog(Registry registry, Source source) {
    this.registry = registry;
    this.source = source;
  }

  /** Reads logs from the store itself, as a producer or a keeper can. */
  public static TableLog inStores(Registry registry, Stores stores) {
    return new TableLog(
        registry, (table, name, offset, length) -> stores.at(table).read(name, offset, length));
  }

  public Registry registry() {
    return registry;
  }

  public Snapshot read(Location table) {
    return read(table, AsOf.LATEST);
  }

  public Snapshot read(Location table, AsOf when) {
    Snapshot seen = latest.get(table);
    Head head = registry.requireHead(table);
    if (seen != null && head.version() < seen.head().version()) {
      throw wentBack(table, seen);
    }
    Snapshot snapshot = replay(table, when.resolve(registry, table, head));
    requireWhole(snapshot, head);
    return snapshot;
  }

  /** Throws if a version has lost files since it was the latest, which no backup should undo. */
  public void requireWhole(Snapshot old, Head latest) {
    long version = old.head().version();
    if (version == latest.version()) {
      return;
    }
    // The commits that would tell what is left of a version before the oldest may be gone.
    Snapshot now = version < latest.oldest() ? replay(old.location(), latest) : null;
    Set<String> needed = objectsOf(old.files());
    boolean whole =
        now != null
            ? objectsOf(now.files()).containsAll(needed)
            : vacuumsAfter(old.location(), latest, version).stream()
                .flatMap(entry -> requireNonNull(entry.commit().vacuum()).objects().stream())
                .noneMatch(needed::contains);
    if (!whole) {
      throw new InvalidInputException(
          "Version %s of table %s can no longer be read, since records of it were erased or vacuumed. Read a later version."
              .formatted(version, quote(old.location())));
    }
  }

  /** Returns the commits of the vacuums since a version that is still retained, newest first. */
  public List<Entry> vacuumsAfter(Location table, Head latest, long version) {
    List<Entry> vacuums = new ArrayList<>();
    for (long at = latest.lastVacuum();
        at > version;
        at = registry.head(table, at - 1).map(Head::lastVacuum).orElse(-1L)) {
      vacuums.add(fetch(table, at, registry.head(table, at).orElseThrow().hash()));
    }
    return vacuums;
  }

  /** Returns a stored commit, if a known producer signed it for that table. */
  public static Optional<Commit> commitOf(Registry registry, Location table, byte[] bytes) {
    return registry
        .verify(bytes, Role.PRODUCER, Party::verifyingKeys)
        .map(signed -> Format.COMMIT.decode(signed.payload(), Commit.CODEC).header())
        .filter(commit -> commit.location().equals(registry.nameOf(table)));
  }

  public static Set<String> objectsOf(List<DataFile> files) {
    return files.stream().flatMap(file -> file.objects().stream()).collect(Collectors.toSet());
  }

  public Snapshot replay(Location table, Head head) {
    Snapshot known = latest.get(table);
    Deque<Entry> entries = new ArrayDeque<>();
    Replay replay = new Replay(table, head);
    String hash = head.hash();
    for (long version = head.version(); ; version--) {
      if (known != null && version == known.head().version()) {
        if (!known.head().hash().equals(hash)) {
          throw wentBack(table, known);
        }
        if (entries.isEmpty()) {
          return known;
        }
        replay.resume(known);
        break;
      }
      if (version < head.base()) {
        checkpointIn(entries, version)
            .ifPresent(
                from ->
                    replay.resume(
                        new Snapshot(
                            table,
                            head,
                            from.schema(),
                            from.files(table, source),
                            from.epochs(),
                            from)));
        break;
      }
      entries.push(fetch(table, version, String.valueOf(hash)));
      hash = entries.element().commit().parent();
    }
    entries.forEach(replay::apply);
    Snapshot snapshot = replay.snapshot();
    latest.merge(
        table, snapshot, (old, fresh) -> old.head().version() > head.version() ? old : fresh);
    return snapshot;
  }

  /** Advances a snapshot through every commit in between, whatever checkpoints there are. */
  public Snapshot extend(Snapshot from, Head head) {
    Deque<Entry> entries = new ArrayDeque<>();
    back(from.location(), head, from.head().version() + 1).forEach(entries::push);
    Replay replay = new Replay(from.location(), head);
    replay.resume(from);
    entries.forEach(replay::apply);
    return replay.snapshot();
  }

  /** Returns the commits from a head back to a version, each checked against the one after it. */
  public Stream<Entry> back(Location table, Head head, long toVersion) {
    return toVersion > head.version()
        ? Stream.empty()
        : Stream.iterate(
            fetch(table, head.version(), head.hash()),
            Objects::nonNull,
            last ->
                last.commit().version() == toVersion
                    ? null
                    : fetch(
                        table,
                        last.commit().version() - 1,
                        String.valueOf(last.commit().parent())));
  }

  private static Optional<Checkpoint> checkpointIn(Collection<Entry> entries, long version) {
    return entries.stream()
        .map(entry -> entry.commit().checkpoint())
        .filter(checkpoint -> checkpoint != null && checkpoint.version() == version)
        .findFirst();
  }

  private Entry fetch(Location table, long version, String hash) {
    byte[] bytes =
        source
            .read(table, Commit.name(version, hash), 0, Commit.MAX_BYTES)
            .orElseThrow(
                () -> broken(table, version, "is missing, so the log was damaged or rolled back"));
    if (!Sha256.hex(bytes).equals(hash)) {
      throw broken(table, version, "is not the one that was acknowledged");
    }
    // An old key will do: the authority saw to it that the key was current at the time.
    Signed signed =
        registry
            .verify(bytes, Role.PRODUCER, Party::verifyingKeys)
            .orElseThrow(() -> broken(table, version, "is not signed by a known producer"));
    return new Entry(
        signed.signer(), Format.COMMIT.decode(signed.payload(), Commit.CODEC).header());
  }

  private static IntegrityException wentBack(Location table, Snapshot seen) {
    return new IntegrityException(
        "The key authority no longer has version %s of table %s, which this process has read. If it was restored from a backup, restart the process."
            .formatted(seen.head().version(), quote(table)));
  }

  static IntegrityException broken(Location table, long version, String how) {
    return new IntegrityException(
        "Commit %s of table %s %s. Restore the table's _log folder from a backup."
            .formatted(version, quote(table), how));
  }
}
