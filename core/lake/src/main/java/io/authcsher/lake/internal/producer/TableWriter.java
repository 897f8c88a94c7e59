package io.authcsher.lake.internal.producer;

import static io.authcsher.lake.internal.codec.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.codec.Format;
import io.authcsher.lake.internal.codec.Iterators;
import io.authcsher.lake.internal.format.Commit;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.format.Geometry;
import io.authcsher.lake.internal.format.RecordFilter;
import io.authcsher.lake.internal.format.RecordReader;
import io.authcsher.lake.internal.format.Snapshot;
import io.authcsher.lake.internal.format.TableLog;
import io.authcsher.lake.internal.keys.ProducerKeys;
import io.authcsher.lake.internal.store.Location;
import io.authcsher.lake.internal.store.Store;
import io.authcsher.lake.internal.store.Stores;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The producer's side of a write: plan it, write files anywhere, and commit them once. */
public final class TableWriter {
  private static final Logger LOG = LoggerFactory.getLogger(TableWriter.class);

  final ProducerKeys keys;
  final Stores stores;
  final TableLog log;
  private final Registry registry;

  public TableWriter(ProducerKeys keys, Registry registry, Stores stores) {
    this.keys = keys;
    this.registry = registry;
    this.stores = stores;
    this.log = TableLog.inStores(registry, stores);
  }

  /** Empty if the mode says to write nothing. */
  public Optional<WritePlan> plan(
      Location table,
      List<Field> fields,
      WriteMode mode,
      Map<String, String> given,
      WritePlanner.Profiler profiler) {
    WriteOptions options = WriteOptions.parse(fields, given);
    Head head = registry.head(table).orElse(null);
    if (head == null) {
      requireNoForeignTable(table);
      return Optional.of(WritePlanner.create(table, -1, mode, options, profiler));
    }
    if (mode == WriteMode.IGNORE) {
      return Optional.empty();
    }
    if (mode == WriteMode.ERROR_IF_EXISTS) {
      throw new InvalidInputException(
          "The table %s exists. Append to it, overwrite it, or choose another name."
              .formatted(quote(table)));
    }
    if (mode == WriteMode.OVERWRITE && !options.dynamic()) {
      Access.requireOwner(head, keys.name());
      return Optional.of(WritePlanner.create(table, head.version(), mode, options, profiler));
    }
    return Optional.of(
        AppendPlanner.plan(writable(table), options, keys.name(), mode == WriteMode.OVERWRITE));
  }

  /** The latest version, if this producer may commit to it. */
  public Snapshot writable(Location table) {
    registry.access().requireWriter(registry.requireHead(table), keys.name());
    Scrub.requireNoLaterLog(stores.at(table), registry, table);
    return log.read(table);
  }

  /** For a plan that is used again: vacuums before now cannot have touched its next files. */
  public WritePlan renewed(WritePlan plan) {
    return plan.at(registry.requireHead(plan.location()).version());
  }

  public RecordWriter newWriter(WritePlan plan, RecordFilter required) {
    return new RecordWriter(plan, stores.at(plan.location()), keys, required);
  }

  /** Stores records as files that are not committed yet, or leaves none. */
  public List<DataFile> write(WritePlan plan, Iterable<@Nullable Object[]> records) {
    RecordWriter writer = newWriter(plan, RecordFilter.ALL);
    try {
      records.forEach(writer::write);
      return writer.finish();
    } catch (RuntimeException e) {
      discard(plan, writer.stored());
      throw e;
    }
  }

  /** Deletes the new files if they are certainly not committed. The caller must not. */
  public void commit(WritePlan plan, Change change) {
    if (!plan.replacesPartitions()) {
      commit(plan, change, null);
      return;
    }
    Set<Map<Integer, String>> written =
        change.added().stream().map(DataFile::partition).collect(Collectors.toSet());
    commit(
        plan,
        change,
        parent ->
            Change.replacing(
                parent.filesOf(keys.name()).stream()
                    .filter(file -> written.contains(file.partition()))
                    .toList(),
                List.of()));
  }

  /** With a further change, which depends on the version that the commit follows. */
  public void commit(WritePlan plan, Change change, @Nullable Function<Snapshot, Change> further) {
    Committer committer = committer(plan);
    try {
      committer.commit(change, further);
    } finally {
      if (!committer.mayHaveCommitted()) {
        discard(plan, change.added());
      }
    }
  }

  public void checkpoint(Location table) {
    Access.requireOwner(registry.requireHead(table), keys.name());
    committer(WritePlan.within(log.read(table))).withCheckpoint().commit(Change.NONE, null);
  }

  /** For files that were never passed to {@link #commit}. A failure leaves only unseen files. */
  public void discard(WritePlan plan, List<DataFile> files) {
    try {
      files.stream()
          .flatMap(file -> file.objects().stream())
          .forEach(stores.at(plan.location())::delete);
    } catch (AuthCsherException e) {
      LOG.warn("Uncommitted files remain until a vacuum. {}", e.getMessage());
    }
  }

  /**
   * Stores again those of the files' records that pass the test, which gets them in order. The
   * files have the same encodings.
   */
  List<DataFile> copy(
      Snapshot table, List<DataFile> files, Geometry geometry, Predicate<@Nullable Object[]> kept) {
    if (files.stream().anyMatch(file -> (file.maskKey() != null) != table.schema().oneSided())) {
      throw new IntegrityException(
          "The table has become one-sided or two-sided since its files were written, which only a"
              + " false checkpoint can do. Ask its owner why.");
    }
    return write(
        WritePlan.within(table, geometry, files.get(0).encodings()),
        () ->
            Iterators.stream(reader().read(table.table(), files, table.schema().ids()))
                .filter(kept)
                .iterator());
  }

  RecordReader reader() {
    return new RecordReader(stores, new VerifiedDigits(keys));
  }

  private Committer committer(WritePlan plan) {
    return new Committer(plan, stores.at(plan.location()), log, keys);
  }

  /** A log with no head is either a first commit that crashed, or a table that is not ours. */
  private void requireNoForeignTable(Location table) {
    Store store = stores.at(table);
    for (String name : store.list(Commit.FOLDER)) {
      boolean foreign =
          !name.startsWith("0".repeat(20))
              || store
                  .read(Commit.FOLDER + "/" + name, 0, Commit.MAX_BYTES)
                  .map(
                      bytes ->
                          registry
                              .verify(bytes, Role.PRODUCER, Party::verifyingKeys)
                              .map(
                                  signed ->
                                      Format.COMMIT.decode(signed.payload(), Commit.CODEC).header())
                              .filter(commit -> commit.location().equals(registry.nameOf(table)))
                              .isEmpty())
                  .orElse(false);
      if (foreign && registry.head(table).isEmpty()) {
        throw new InvalidInputException(
            "%s holds a table that was written with other keys or at another path. Use the home folder that wrote it, or choose another location."
                .formatted(quote(table)));
      }
    }
  }
}
