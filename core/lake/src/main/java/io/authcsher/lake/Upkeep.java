package io.authcsher.lake;

import java.time.Duration;
import java.util.List;

/**
 * The operations that keep a producer's part of a table in order. All are safe beside readers and
 * writers.
 */
public abstract class Upkeep {
  /** Programs get instances from the library, and do not extend this class. */
  protected Upkeep() {}

  /**
   * Compacts small and unbatched files into batched stripes, and brings files up to date with added
   * bucket edges and dropped columns. Returns how many it replaced.
   */
  public abstract int rewrite();

  /** Gives new tags to the files whose tags a rejection retired. Returns how many. */
  public abstract int retag();

  /** Moves files from before a rotation to the producer's current keys. Returns how many. */
  public abstract int rekey();

  /**
   * Checks the log and every stored byte of the producer's files. Returns how many files those are.
   *
   * @throws IntegrityException naming all that is damaged
   */
  public abstract int scrub();

  /**
   * Writes a checkpoint, which spares readers the log up to now. Only the owner can, and its
   * commits do so now and then.
   */
  public abstract void checkpoint();

  /**
   * Deletes what no version within the retention needs. A read or a write that has been running for
   * longer may then fail, but cannot damage the table. Returns the names of what was deleted.
   */
  public abstract List<String> vacuum(Duration retention);

  /**
   * Returns an upkeep whose vacuum also gives up commits that the key authority never acknowledged.
   * Use it after a writer crashed, and never with a copy of a home.
   */
  public abstract Upkeep abandoningUnacknowledged();

  /**
   * Removes all of a producer's records from the table, and returns how many. Only the owner can.
   */
  public abstract long dropProducer(String producer);

  /** Returns what {@link #vacuum} would delete. */
  public abstract List<String> vacuumable(Duration retention);
}
