package io.authcsher.lake.internal.api;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Upkeep;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.upkeep.Rewriter;
import io.authcsher.lake.internal.producer.upkeep.Scrub;
import io.authcsher.lake.internal.producer.upkeep.TableOwner;
import io.authcsher.lake.internal.producer.upkeep.Vacuum;
import java.time.Duration;
import java.util.List;

/** Runs the producer's maintenance on one table. */
final class LakeUpkeep extends Upkeep {
  private final TableWriter tables;
  private final Location table;
  private final boolean abandons;

  LakeUpkeep(TableWriter tables, Location table, boolean abandons) {
    this.abandons = abandons;
    this.tables = tables;
    this.table = table;
  }

  @Override
  public int rewrite() {
    return new Rewriter(tables).compact(tables.writable(table));
  }

  @Override
  public int retag() {
    return new Rewriter(tables).retag(tables.writable(table));
  }

  @Override
  public int rekey() {
    return new Rewriter(tables).rekey(tables.writable(table));
  }

  @Override
  public int scrub() {
    return new Scrub(tables).run(table);
  }

  @Override
  public void checkpoint() {
    tables.checkpoint(table);
  }

  @Override
  public List<String> vacuum(Duration retention) {
    return namesOf(vacuumOf(retention).run());
  }

  @Override
  public Upkeep abandoningUnacknowledged() {
    return new LakeUpkeep(tables, table, true);
  }

  @Override
  public long dropProducer(String producer) {
    return new TableOwner(tables, table).dropProducer(producer);
  }

  @Override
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
