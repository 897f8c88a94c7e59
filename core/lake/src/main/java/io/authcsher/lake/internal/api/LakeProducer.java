package io.authcsher.lake.internal.api;

import io.authcsher.lake.Appender;
import io.authcsher.lake.Erasure;
import io.authcsher.lake.Field;
import io.authcsher.lake.Grants;
import io.authcsher.lake.LoggedQuery;
import io.authcsher.lake.Producer;
import io.authcsher.lake.Upkeep;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.plan.CheckedRecords;
import io.authcsher.lake.internal.producer.upkeep.Deletion;
import io.authcsher.lake.internal.producer.upkeep.Eraser;
import io.authcsher.lake.internal.producer.upkeep.Examiner;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes and reads tables with the keys of a home's producer. */
final class LakeProducer extends Producer {
  private final Wiring wiring;

  LakeProducer(Wiring wiring) {
    this.wiring = wiring;
  }

  @Override
  public void write(
      String table,
      List<Field> fields,
      WriteMode mode,
      Map<String, String> options,
      Iterable<@Nullable Object[]> records) {
    TableWriter tables = wiring.tableWriter();
    CheckedRecords source = new CheckedRecords(fields, records);
    tables
        .plan(wiring.locate(table), fields, mode, options, source)
        .ifPresent(plan -> tables.commit(plan, Change.adding(tables.write(plan, source))));
  }

  @Override
  public void create(String table, List<Field> fields, Map<String, String> options) {
    write(table, fields, WriteMode.IGNORE, options, List.of());
  }

  @Override
  public Appender appender(String table) {
    return appender(table, Map.of());
  }

  @Override
  public Appender appender(String table, Map<String, String> options) {
    TableWriter tables = wiring.tableWriter();
    Snapshot snapshot = tables.writable(wiring.locate(table));
    Map<String, String> unbatched = new HashMap<>(Map.of("batched", "false"));
    unbatched.putAll(options);
    return new LakeAppender(
        tables,
        tables
            .plan(
                snapshot.location(),
                snapshot.schema().fields(),
                WriteMode.APPEND,
                unbatched,
                Source.UNKNOWN)
            .orElseThrow());
  }

  @Override
  public long delete(String table, String clearColumn, Predicate<@Nullable Object> test) {
    TableWriter tables = wiring.tableWriter();
    return Deletion.run(tables, wiring.locate(table), examiners(tables, clearColumn, test));
  }

  @Override
  public Erasure erase(String table, String clearColumn, Predicate<@Nullable Object> test) {
    TableWriter tables = wiring.tableWriter();
    return new Eraser(tables, wiring.locate(table), examiners(tables, clearColumn, test)).run();
  }

  @Override
  public Upkeep upkeep(String table) {
    return new LakeUpkeep(wiring.tableWriter(), wiring.locate(table), false);
  }

  @Override
  public Grants grants(String table) {
    return new LakeGrants(wiring, Objects.requireNonNull(table), null, null, null);
  }

  @Override
  public Grants grantsOnAllTables() {
    return new LakeGrants(wiring, null, null, null, null);
  }

  @Override
  public Stream<LoggedQuery> queries(String table) {
    Registry registry = wiring.registry(Role.PRODUCER);
    Location location = wiring.locate(table);
    // A dropped table's queries can still be listed, so its last head counts too.
    Head head = registry.lastHead(location).orElseGet(() -> registry.requireHead(location));
    return registry.queries().of(wiring.party(Role.PRODUCER).name(), head.location());
  }

  @Override
  public Optional<List<Field>> fields(String table) {
    Location location = wiring.locate(table);
    return wiring
        .registry(Role.PRODUCER)
        .head(location)
        .map(head -> wiring.producerLog().replay(location, head).schema().fields());
  }

  @Override
  public Stream<@Nullable Object[]> read(String table) {
    return read(table, Map.of());
  }

  @Override
  public Stream<@Nullable Object[]> read(String table, Map<String, String> options) {
    Options given = new Options(options);
    AsOf when = AsOf.of(given);
    given.requireAllRead("versionAsOf and timestampAsOf");
    return Iterators.stream(
        wiring.recordReader().read(wiring.producerLog().read(wiring.locate(table), when)));
  }

  private static Function<Schema, Examiner> examiners(
      TableWriter tables, String clearColumn, Predicate<@Nullable Object> test) {
    return schema -> {
      RecordFilter filter = RecordFilter.on(schema, clearColumn, test);
      return new Examiner.Here(tables, filter, filter);
    };
  }
}
