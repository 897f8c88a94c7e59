package io.authcsher.lake.internal.kernel.write;

import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.scan.Condition;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.producer.upkeep.Deletion;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Epoch;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One write, or one batch of a stream. Tasks store its files, and it commits them all at once. */
public final class Transaction {
  private final Settings settings;
  private final TableWriter tables;
  private final WritePlan plan;
  private final @Nullable Condition replaced;
  private final @Nullable Function<Snapshot, Change> removal;
  private boolean committing;

  /** Without a removal, the plan's action says which records go. */
  Transaction(
      Settings settings,
      TableWriter tables,
      WritePlan plan,
      @Nullable Condition replaced,
      @Nullable Function<Snapshot, Change> removal) {
    this.settings = settings;
    this.tables = tables;
    this.plan = plan;
    this.replaced = replaced;
    this.removal = removal;
  }

  /** Returns the schema that the table has once this is committed. */
  public Schema schema() {
    return plan.schema();
  }

  public Action action() {
    return plan.action();
  }

  /** Returns the positions of the written fields that the table is partitioned by. */
  public List<Integer> partitionFields() {
    return plan.schema().ids(Column.Role.PARTITION).stream()
        .map(plan.layout().inputs()::get)
        .filter(position -> position >= 0)
        .toList();
  }

  /** Returns this append as another action, such as an overwrite. */
  public Transaction as(Action action) {
    return new Transaction(settings, tables, plan.as(action), replaced, removal);
  }

  /**
   * Returns this append as a merge, whose records depend on what that version of the table holds.
   */
  public Transaction merging(long version) {
    return new Transaction(settings, tables, plan.merging(version), replaced, removal);
  }

  /**
   * Returns this append as one whose records replace those that meet a condition. The new records
   * must meet it too.
   */
  public Transaction replacing(Condition where, Workers workers) {
    WritePlan replacing = plan.as(Action.REPLACE_WHERE);
    return new Transaction(
        settings,
        tables,
        replacing,
        where,
        new Deletion(tables.producer(), replacing, new SpreadExaminer(settings, where, workers)));
  }

  public WriteTask task() {
    return new WriteTask(settings, Json.write(plan), replaced);
  }

  /** Commits the tasks' files, or deletes them if the commit has certainly failed. */
  public void commit(List<DataFile> files) {
    commit(Change.adding(files));
  }

  /** Commits a stream's batch, unless the table has that batch already. */
  public void commit(List<DataFile> files, String stream, long batch) {
    commit(Change.adding(files).in(new Epoch(stream, batch)));
  }

  private void commit(Change change) {
    committing = true;
    if (removal == null) {
      tables.commit(plan, change);
    } else {
      tables.commit(plan, change, removal);
    }
  }

  /**
   * Deletes the tasks' files. Once a commit has begun it does nothing, since only the commit knows
   * whether they are in the table.
   */
  public void abort(List<DataFile> files) {
    if (!committing) {
      tables.discard(plan.location(), files);
    }
  }
}
