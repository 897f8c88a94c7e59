package io.authcsher.lake.internal.producer.plan;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.log.TableLog;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A version of a table that its owner is about to replace or drop whole. */
public record Replacement(TableLog log, Location table, Head head) {

  /**
   * Throws if other producers' records would go without the owner having said so. Returns the
   * schema, which is empty if the log is damaged, since replacing a table is the way out of that.
   */
  public Schema admit(OtherProducers choice) {
    Schema schema = Schema.EMPTY;
    Set<String> others;
    try {
      Snapshot snapshot = log.replay(table, head);
      schema = snapshot.schema();
      others = OtherProducers.producersBut(head.owner(), snapshot.files());
    } catch (IntegrityException damaged) {
      others = otherWriters();
    }
    if (choice != OtherProducers.DROP && !others.isEmpty()) {
      throw OtherProducers.wouldRemove(table, others);
    }
    return schema;
  }

  private Set<String> otherWriters() {
    return Stream.iterate(
            head,
            step -> step != null && step.tableId().equals(head.tableId()),
            step -> log.registry().head(table, step.version() - 1).orElse(null))
        .map(Head::writer)
        .filter(writer -> !writer.equals(head.owner()))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
