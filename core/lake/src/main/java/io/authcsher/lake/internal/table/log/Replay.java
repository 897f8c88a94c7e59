package io.authcsher.lake.internal.table.log;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table's state while commits are applied to it. It refuses any that its signer had no right to
 * make.
 */
final class Replay {
  private final Location location;
  private final Head head;
  private final Map<UUID, DataFile> files = new LinkedHashMap<>();
  private final Map<String, Long> epochs = new HashMap<>();
  private @Nullable UUID tableId;
  private @Nullable Schema schema;
  private @Nullable Checkpoint checkpoint;

  /** Starts before the table's first commit, on the way to that head. */
  Replay(Location location, Head head) {
    this.location = location;
    this.head = head;
  }

  void resume(Snapshot from) {
    tableId = from.tableId();
    schema = from.schema();
    checkpoint = from.checkpoint();
    epochs.putAll(from.epochs());
    from.files().forEach(file -> files.put(file.id(), file));
  }

  void apply(TableLog.Entry entry) {
    Commit commit = entry.commit();
    boolean starts = !commit.tableId().equals(tableId);
    if (starts) {
      tableId = commit.tableId();
      schema = null;
      checkpoint = null;
      files.clear();
      epochs.clear();
    }
    Schema next = commit.schema() != null ? commit.schema() : schema;
    boolean byOwner = entry.signer().equals(head.owner());
    if (next == null
        || (schema != null && !next.isExtensionOf(schema))
        || (!byOwner && (commit.schema() != null || commit.checkpoint() != null))) {
      throw TableLog.broken(
          location, commit.version(), "changes the table in a way that its signer may not");
    }
    schema = next;
    boolean valid = true;
    for (UUID id : commit.removed()) {
      DataFile removed = files.remove(id);
      valid &= removed != null && (byOwner || removed.producer().equals(entry.signer()));
    }
    for (DataFile added : commit.added()) {
      valid &=
          added.producer().equals(entry.signer())
              && added.fits(next)
              && files.put(added.id(), added) == null;
    }
    if (!valid) {
      throw TableLog.broken(
          location, commit.version(), "changes files that are not its signer's to change");
    }
    if (commit.epoch() != null) {
      epochs.put(commit.epoch().keyFor(entry.signer()), commit.epoch().number());
    }
    checkpoint = commit.checkpoint() != null ? commit.checkpoint() : checkpoint;
  }

  Snapshot snapshot() {
    return new Snapshot(
        location,
        head,
        requireNonNull(schema),
        List.copyOf(files.values()),
        Map.copyOf(epochs),
        checkpoint);
  }
}
