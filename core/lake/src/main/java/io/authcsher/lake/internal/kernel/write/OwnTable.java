package io.authcsher.lake.internal.kernel.write;

import io.authcsher.lake.Erasure;
import io.authcsher.lake.Field;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.scan.Condition;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.upkeep.Deletion;
import io.authcsher.lake.internal.producer.upkeep.Eraser;
import io.authcsher.lake.internal.producer.upkeep.Examiner;
import io.authcsher.lake.internal.producer.upkeep.TableOwner;
import io.authcsher.lake.internal.table.definition.SchemaEditor;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.definition.TableOptions;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Schema;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A table as the home's producer writes it. The table need not exist. One that is kept from write
 * to write reads only the log's new commits.
 */
public final class OwnTable {
  private final Settings settings;
  private final TableWriter tables;
  private final Location location;

  public OwnTable(Settings settings, TableWriter tables, Location location) {
    this.settings = settings;
    this.tables = tables;
    this.location = location;
  }

  /**
   * Plans a write of records that have those fields. Returns nothing if the mode says to write
   * nothing.
   */
  public Optional<Transaction> write(
      List<Field> fields, WriteMode mode, Map<String, String> options, Source source) {
    return tables
        .plan(location, fields, mode, options, source)
        .map(plan -> new Transaction(settings, tables, plan, null, null));
  }

  /** Plans a DELETE, UPDATE or MERGE of the records in that version of the table. */
  public RecordChange change(Snapshot version, Action action, Map<String, String> options) {
    return new RecordChange(settings, tables, version, tables.planWithin(version, action, options));
  }

  /**
   * Deletes the producer's records that meet a condition, and returns how many. The condition is
   * bound to the table's schema.
   */
  public long delete(Function<Schema, Condition> where, Workers workers) {
    return Deletion.run(tables, location, examiners(where, workers));
  }

  /**
   * Takes such records out of every version. The condition is bound to each schema that the table
   * has had.
   */
  public Erasure erase(Function<Schema, Condition> where, Workers workers) {
    return new Eraser(tables, location, examiners(where, workers)).run();
  }

  /**
   * Commits all of the editor's steps, or none.
   *
   * @param declared the options of a catalog's entry, of which the log takes over those about its
   *     columns
   */
  public void alter(ZoneId zone, Map<String, String> declared, Consumer<SchemaEditor> steps) {
    new TableOwner(tables, location)
        .alter(
            zone,
            editor -> {
              declared.forEach(
                  (option, value) ->
                      TableOptions.columnOf(option)
                          .flatMap(editor.schema()::find)
                          .ifPresent(id -> editor.set(option, value)));
              steps.accept(editor);
            });
  }

  /** Ends the table and the owner's grants to read it, and deletes the owner's files. */
  public void drop(boolean withOtherProducers) {
    new TableOwner(tables, location).drop(withOtherProducers);
  }

  private Function<Schema, Examiner> examiners(Function<Schema, Condition> where, Workers workers) {
    return schema -> new SpreadExaminer(settings, where.apply(schema), workers);
  }
}
