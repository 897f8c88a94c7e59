package io.authcsher.lake.internal.producer.upkeep;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.commit.Conflicts;
import io.authcsher.lake.internal.producer.plan.OtherProducers;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Takes a producer's own matching records out of a version. A file that loses only some is written
 * again, under a new id. Applied to a later version, it examines only the files that are new to it.
 */
public final class Deletion implements Function<Snapshot, Change> {
  private final String producer;
  private final WritePlan plan;
  private final Examiner examiner;
  private final Set<UUID> examined = new HashSet<>();
  private final Map<UUID, Examiner.Outcome> outcomes = new HashMap<>();
  private long deleted;

  public Deletion(String producer, WritePlan plan, Examiner examiner) {
    this.producer = producer;
    this.plan = plan;
    this.examiner = examiner;
  }

  /** Returns how many records went. */
  public static long run(TableWriter tables, Location table, Function<Schema, Examiner> examiners) {
    WritePlan plan = tables.planWithin(tables.writable(table), Action.DELETE, Map.of());
    return run(tables, plan, examiners.apply(plan.schema()));
  }

  static long run(TableWriter tables, WritePlan plan, Examiner examiner) {
    Deletion deletion = new Deletion(tables.producer(), plan, examiner);
    tables.commit(plan, Change.NONE, deletion);
    return deletion.deleted;
  }

  @Override
  public Change apply(Snapshot parent) {
    if (!parent.schema().equals(plan.previous()) && !parent.schema().equals(plan.schema())) {
      throw Conflicts.conflict(plan, "Another writer changed the schema of %s");
    }
    Map<Boolean, List<DataFile>> fresh =
        parent.files().stream()
            .filter(file -> examined.add(file.id()))
            .collect(Collectors.partitioningBy(file -> file.producer().equals(producer)));
    if (plan.others().minds(parent, producer)) {
      OtherProducers.requireUnmatched(
          plan.location(),
          OtherProducers.producersBut(
              producer, examiner.matching(plan.table(), requireNonNull(fresh.get(false)))));
    }
    List<DataFile> own = requireNonNull(fresh.get(true));
    Iterator<Examiner.Outcome> found = examiner.examine(plan.table(), own, true).iterator();
    own.forEach(file -> outcomes.put(file.id(), found.next()));

    List<DataFile> removed = new ArrayList<>();
    List<DataFile> added = new ArrayList<>();
    deleted = 0;
    for (DataFile file : parent.filesOf(producer)) {
      Examiner.Outcome outcome = requireNonNull(outcomes.get(file.id()));
      if (outcome.matching() > 0) {
        removed.add(file);
        added.addAll(outcome.rest());
        deleted += outcome.matching();
      }
    }
    return Change.replacing(removed, added);
  }
}
