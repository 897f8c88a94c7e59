package io.authcsher.lake;

import io.authcsher.lake.internal.producer.Rewriter;
import io.authcsher.lake.internal.producer.Scrub;
import io.authcsher.lake.internal.producer.TableOwner;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.Vacuum;
import io.authcsher.lake.internal.store.Location;
import io.authcsher.lake.internal.store.Store;
import java.time.Duration;
import java.util.List;

/**
 * What a producer does to keep its part of a table in order. All of it is safe beside readers and
 * writers.
 */
public final class Upkeep {
  private final TableWriter tables;
  private final Location table;
  private final boolean abandons;

  Upkeep(TableWriter tables, Location table, boolean abandons) {
    this.abandons = abandons;
    this.tables = tables;
    this.table = table;
  }

  /**
   * Compacts small and unbatched files into batched stripes, and brings files up to date with added
   * bucket edges and dropped columns. Returns how many it replaced.
   */
  public int rewrite() {
    return new Rewriter(tables).compact(tables.writable(table));
  }

  /** Gives new tags to the files whose tags a rejection retired. Returns how many. */
  public int retag() {
    return new Rewriter(tables).retag(tables.writable(table));
  }

  /** Moves files from before a rotation to the producer's current keys. Returns how many. */
  public int rekey() {
    return new Rewriter(tables).rekey(tables.writable(table));
  }

  /**
   * Checks the log and every stored byte of the producer's files. Returns how many files those are.
   *
   * @throws IntegrityException naming all that is damaged
   */
  public int scrub() {
    return new Scrub(tables).run(table);
  }

  /** For the owner, whose own commits do this now and then: spares readers the log up to now. */
  public void checkpoint() {
    tables.checkpoint(table);
  }

  /**
   * Deletes what no version within the retention needs. A read or a write that has been running for
   * longer may then fail, but cannot damage the table. Returns the names of what was deleted.
   */
  public List<String> vacuum(Duration retention) {
    return namesOf(vacuumOf(retention).run());
  }

  /**
   * Returns an upkeep whose vacuum also gives up commits that the key authority never acknowledged.
   * Use it after a writer crashed, and never with a copy of a home.
   */
  public Upkeep abandoningUnacknowledged() {
    return new Upkeep(tables, table, true);
  }

  /** For the owner: removes all of a producer's records from the table. Returns how many. */
  public long dropProducer(String producer) {
    return new TableOwner(tables, table).dropProducer(producer);
  }

  /** What {@link #vacuum} would delete. */
  public List<String> vacuumable(Duration retention) {
    return namesOf(vacuumOf(retention).candidates());
  }

  private Vacuum vacuumOf(Duration retention) {
    if (retention.isNegative()) {
      throw new InvalidInputException("A retention cannot be negative. Give zero or more.");
    }
    return Vacuum.keeping(tables, table, retention, abandons);
  }

  private static List<String> namesOf(List<Store.Item> items) {
    return items.stream().map(Store.Item::name).toList();
  }
}
