package io.authcsher.lake.internal.producer.commit;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.producer.plan.Replacement;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.log.TableLog;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a write against what other writers have committed since it was planned. */
public record Conflicts(WritePlan plan, String writer, TableLog log, @Nullable Head parent) {
  void requireSameTable() {
    boolean fits =
        plan.startsTable()
            ? parent == null || parent.dropped() || plan.mode() == WriteMode.OVERWRITE
            : parent != null && parent.tableId().equals(plan.table().id());
    if (!fits) {
      throw conflict("Another writer created, replaced or dropped %s");
    }
    if (plan.startsTable() && parent != null && parent.owner().equals(writer)) {
      new Replacement(log, plan.location(), parent).admit(plan.others());
    }
  }

  /**
   * Returns the schema for the commit, or null if the table has it already or the write does not
   * change it.
   */
  @Nullable Schema schemaToCommit() {
    if (plan.startsTable() || plan.schema().equals(plan.previous())) {
      return plan.startsTable() ? plan.schema() : null;
    }
    Schema current = snapshot().schema();
    if (!current.equals(plan.previous()) && !current.equals(plan.schema())) {
      throw conflict("Another writer changed the schema of %s");
    }
    return current.equals(plan.schema()) ? null : plan.schema();
  }

  /** Throws if values would be acknowledged and then read as NULL, since their column has gone. */
  public void requireColumnsKept() {
    Schema previous = plan.previous();
    if (parent == null || previous == null) {
      return;
    }
    if (parent.lastSchema() > plan.plannedAt()
        && !snapshot().schema().equals(plan.schema())
        && !snapshot().schema().ids().containsAll(previous.ids())) {
      throw conflict("Another writer dropped a column of %s");
    }
    // An append drops a column only to give another type to one that has no values.
    for (int id : previous.ids()) {
      if (plan.action() != Action.ALTER
          && !plan.schema().ids().contains(id)
          && !snapshot().hasOnlyNulls(id)) {
        throw conflict("Another writer filled an empty column of %s");
      }
    }
  }

  /** Two merges that each found no match for a key would both insert it. */
  void requireNoOtherMerge() {
    if (parent != null
        && plan.action() == Action.MERGE
        && log.back(plan.location(), parent, Math.max(plan.plannedAt() + 1, parent.oldest()))
            .map(TableLog.Entry::commit)
            .anyMatch(
                commit ->
                    Action.MERGE.stored().equals(commit.action()) && !commit.added().isEmpty())) {
      throw conflict("Another writer merged records into %s");
    }
  }

  void requireLive(List<UUID> removed) {
    if (!removed.isEmpty()
        && !snapshot().files().stream()
            .map(DataFile::id)
            .collect(Collectors.toSet())
            .containsAll(removed)) {
      throw conflict("Another writer replaced the same files of %s");
    }
  }

  /** A vacuum commits what it will delete before it deletes it, so this check needs no clock. */
  void requireNotVacuumed(List<DataFile> added) {
    if (parent == null || added.isEmpty() || parent.lastVacuum() <= plan.plannedAt()) {
      return;
    }
    Set<String> needed = TableLog.objectsOf(added);
    // A later vacuum may have deleted the commit that would tell.
    long retained = Math.max(plan.plannedAt(), parent.oldest() - 1);
    if (log.registry()
            .head(plan.location(), retained)
            .filter(head -> head.lastVacuum() > plan.plannedAt())
            .isPresent()
        || log.vacuumsAfter(plan.location(), parent, retained).stream()
            .flatMap(entry -> requireNonNull(entry.commit().vacuum()).objects().stream())
            .anyMatch(needed::contains)) {
      throw conflict("An erasure, or a vacuum with too short a retention, deleted new files of %s");
    }
  }

  private Snapshot snapshot() {
    return log.replay(plan.location(), requireNonNull(parent));
  }

  private InvalidInputException conflict(String what) {
    return conflict(plan, what);
  }

  public static InvalidInputException conflict(WritePlan plan, String what) {
    return new InvalidInputException(
        what.formatted(quote(plan.location()))
            + " during this write, so nothing was committed. Repeat it.");
  }
}
