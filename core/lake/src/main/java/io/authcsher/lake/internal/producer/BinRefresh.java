package io.authcsher.lake.internal.producer;

import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stores the owner's files again in the commit that gives a column new bucket edges, since their
 * records have no bit for those yet.
 */
final class BinRefresh implements Function<Snapshot, Change> {
  private final @Nullable Function<Snapshot, Change> first;
  private final TableWriter tables;
  private final Table table;
  private final Map<UUID, List<DataFile>> copies = new HashMap<>();

  private BinRefresh(@Nullable Function<Snapshot, Change> first, TableWriter tables, Table table) {
    this.first = first;
    this.tables = tables;
    this.table = table;
  }

  /** Returns the first change as it is, unless the plan changes the schema. */
  static @Nullable Function<Snapshot, Change> after(
      @Nullable Function<Snapshot, Change> first, TableWriter tables, WritePlan plan) {
    return plan.startsTable() || plan.schema().equals(plan.previous())
        ? first
        : new BinRefresh(first, tables, plan.table());
  }

  @Override
  public Change apply(Snapshot parent) {
    Change change = first == null ? Change.NONE : first.apply(parent);
    Set<UUID> gone = Set.copyOf(change.removed());
    List<DataFile> stale =
        parent.filesOf(tables.producer()).stream()
            .filter(file -> !gone.contains(file.id()) && file.lacksBins(table.schema()))
            .toList();
    return change.and(
        Change.replacing(stale, stale.stream().flatMap(file -> copyOf(file).stream()).toList()));
  }

  private List<DataFile> copyOf(DataFile file) {
    return copies.computeIfAbsent(
        file.id(), id -> tables.copy(table, List.of(file), file.geometry(), record -> true));
  }
}
