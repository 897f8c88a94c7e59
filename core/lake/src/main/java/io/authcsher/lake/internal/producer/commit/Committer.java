package io.authcsher.lake.internal.producer.commit;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.store.Retries;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.scheme.keys.ProducerKeys;
import io.authcsher.lake.internal.table.log.Checkpoint;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.Epoch;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.log.TableLog;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds one commit to a table's log, and has the key authority acknowledge it. */
public final class Committer {
  private static final Logger LOG = LoggerFactory.getLogger(Committer.class);
  private static final int CHECKPOINT_EVERY = 32;
  private static final int LONG_LOG = 1000;

  private final WritePlan plan;
  private final Store table;
  private final Registry registry;
  private final TableLog log;
  private final ProducerKeys keys;
  private @Nullable Checkpoint checkpoint;
  private boolean checkpointAsked;
  private boolean mayHaveCommitted;

  public Committer(WritePlan plan, Store table, TableLog log, ProducerKeys keys) {
    this.plan = plan;
    this.table = table;
    this.registry = log.registry();
    this.log = log;
    this.keys = keys;
  }

  public Committer withCheckpoint() {
    checkpointAsked = true;
    return this;
  }

  /** Returns false only if the commit has surely failed. Otherwise the change's files must stay. */
  public boolean mayHaveCommitted() {
    return mayHaveCommitted;
  }

  /**
   * Does nothing for a batch that the table has already, a new table that is to be ignored, or a
   * further change that comes to nothing.
   *
   * @param further is asked again whenever another writer came first, so it acts on the very
   *     version that the commit follows
   */
  public void commit(Change fixed, @Nullable Function<Snapshot, Change> further) {
    Retries retries = new Retries(registry.clock());
    do {
      Head parent = registry.lastHead(plan.location()).orElse(null);
      if (parent != null
          && !parent.dropped()
          && (plan.mode() == WriteMode.IGNORE || isRepeated(fixed.epoch(), parent))) {
        return;
      }
      Conflicts conflicts = new Conflicts(plan, keys.name(), log, parent);
      conflicts.requireSameTable();
      conflicts.requireColumnsKept();
      conflicts.requireNoOtherMerge();
      Change change =
          further == null || parent == null
              ? fixed
              : fixed.and(further.apply(log.replay(plan.location(), parent)));
      if (further != null && change.equals(Change.NONE) && plan.schema().equals(plan.previous())) {
        return;
      }
      conflicts.requireLive(change.removed());
      conflicts.requireNotVacuumed(change.added());
      if (lands(commitOf(change, parent, conflicts.schemaToCommit()))) {
        return;
      }
    } while (retries.waitAfterLostRace());
    throw new AuthCsherException(
        "Other writers kept committing to %s first. Repeat the write."
            .formatted(quote(plan.location())));
  }

  private Commit commitOf(Change change, @Nullable Head parent, @Nullable Schema schema) {
    return new Commit(
        registry.nameOf(plan.location()),
        plan.table().id(),
        parent == null ? 0 : parent.version() + 1,
        parent == null ? null : parent.hash(),
        registry.clock().millis(),
        plan.action().stored(),
        schema,
        change.added(),
        change.removed(),
        change.epoch(),
        parent == null || plan.startsTable() || change.vacuum() != null
            ? null
            : checkpointAfter(parent),
        change.vacuum());
  }

  private boolean lands(Commit commit) {
    byte[] bytes = Signed.sign(keys.signer(), Format.COMMIT.encode(Commit.CODEC, commit));
    if (bytes.length > Commit.MAX_BYTES) {
      throw new InvalidInputException(
          "The write made too many files for one commit of 64 MB. Use fewer partitions, or several"
              + " appends.");
    }
    String hash = Sha256.hex(bytes);
    String name = Commit.name(commit.version(), hash);
    if (!table.create(name, bytes)) {
      return false; // Another writer has made an identical commit in the same millisecond.
    }
    // If the next call throws, the outcome is unknown.
    mayHaveCommitted = true;
    mayHaveCommitted = acknowledge(bytes, commit.version(), hash);
    if (!mayHaveCommitted) {
      try {
        table.delete(name);
      } catch (AuthCsherException e) {
        // A writer needs no right to delete in the log, since the owner's vacuum removes this too.
        LOG.debug("A commit that lost its race remains. {}", e.getMessage());
      }
    }
    return mayHaveCommitted;
  }

  /**
   * Asks the authority to acknowledge a commit. A request that failed may still arrive, so only a
   * head at that version settles the outcome.
   */
  private boolean acknowledge(byte[] commit, long version, String hash) {
    try {
      return registry.authority().advance(commit);
    } catch (AuthCsherException failure) {
      try {
        return registry
            .head(plan.location(), version)
            .orElseThrow(() -> failure)
            .hash()
            .equals(hash);
      } catch (AuthCsherException stillUnknown) {
        throw failure.getClass() != AuthCsherException.class
            ? failure
            : new AuthCsherException(
                "It is not known whether the write was committed. Inspect the table before you"
                    + " repeat it. "
                    + failure.getMessage(),
                failure);
      }
    }
  }

  /**
   * A checkpoint is reused by later attempts, or an owner among busy writers would never finish
   * one.
   */
  private @Nullable Checkpoint checkpointAfter(Head parent) {
    long commits = parent.version() - parent.base() + 1;
    if (!parent.owner().equals(keys.name())) {
      if (commits % LONG_LOG == 0) {
        LOG.warn(
            "Readers of {} must fetch {} commits. Have its owner run 'authcsher checkpoint'.",
            quote(plan.location()),
            commits);
      }
      return null;
    }
    if (checkpoint != null
        && (checkpoint.version() < parent.base() || checkpoint.version() < parent.lastVacuum())) {
      checkpoint = null; // There is a later checkpoint, or this one's parts may have been deleted.
    }
    if (checkpoint == null && (checkpointAsked || commits >= CHECKPOINT_EVERY)) {
      checkpoint = Checkpoint.write(table, log.replay(plan.location(), parent));
    }
    return checkpoint;
  }

  private boolean isRepeated(@Nullable Epoch epoch, Head parent) {
    return epoch != null
        && log.replay(plan.location(), parent).epochs().getOrDefault(epoch.keyFor(keys.name()), -1L)
            >= epoch.number();
  }
}
