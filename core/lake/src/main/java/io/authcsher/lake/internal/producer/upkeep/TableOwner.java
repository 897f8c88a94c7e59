package io.authcsher.lake.internal.producer.upkeep;

import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.OtherProducers;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.definition.SchemaEditor;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The changes to a table as a whole, which only its owner can make. */
public record TableOwner(TableWriter tables, Location table) {

  /** Commits all of the editor's steps, or none. */
  public void alter(ZoneId zone, Consumer<SchemaEditor> steps) {
    Snapshot snapshot = owned();
    SchemaEditor editor = new SchemaEditor(snapshot, zone);
    steps.accept(editor);
    if (!editor.schema().equals(snapshot.schema())) {
      tables.commit(WritePlan.within(snapshot, Action.ALTER).to(editor.schema()), Change.NONE);
    }
  }

  /** Removes all records of one producer from the next version. Returns how many. */
  public long dropProducer(String producer) {
    AtomicLong records = new AtomicLong();
    tables.commit(
        WritePlan.within(owned(), Action.DELETE),
        Change.NONE,
        parent -> {
          List<DataFile> files = parent.filesOf(producer);
          records.set(files.stream().mapToLong(DataFile::records).sum());
          return Change.replacing(files, List.of());
        });
    return records.get();
  }

  /** Ends the table and the owner's grants to read it, and deletes the owner's files. */
  public void drop(boolean withOtherProducers) {
    Registry registry = tables.log().registry();
    Head head = registry.requireHead(table);
    Access.requireOwner(head, tables.producer());
    new Strays(tables, table).requireNone();
    tables.commit(
        new WritePlan(
            new Table(table, UUID.randomUUID(), Schema.EMPTY),
            WriteMode.OVERWRITE,
            Action.DROP,
            withOtherProducers ? OtherProducers.DROP : tables.others(),
            head.version(),
            null,
            WritePlan.Layout.like(Schema.EMPTY, Geometry.DEFAULT, Map.of())),
        Change.NONE);
    registry.authority().grants(tables.producer(), head.location()).stream()
        .filter(grant -> grant.table() != null && grant.grantee().role() == Role.APPLICATION)
        .forEach(registry.authority()::revoke);
    Vacuum.everythingBefore(tables, table, 0);
  }

  private Snapshot owned() {
    Access.requireOwner(tables.log().registry().requireHead(table), tables.producer());
    return tables.writable(table);
  }
}
