package io.authcsher.lake;

import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.codec.Iterators;
import io.authcsher.lake.internal.codec.Options;
import io.authcsher.lake.internal.format.AsOf;
import io.authcsher.lake.internal.format.RecordFilter;
import io.authcsher.lake.internal.format.Schema;
import io.authcsher.lake.internal.format.Snapshot;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.producer.Change;
import io.authcsher.lake.internal.producer.CheckedRecords;
import io.authcsher.lake.internal.producer.Deletion;
import io.authcsher.lake.internal.producer.Eraser;
import io.authcsher.lake.internal.producer.Examiner;
import io.authcsher.lake.internal.producer.Source;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.store.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes tables, and reads its own records back. A record is an array of values of its fields'
 * {@linkplain ValueType.Kind#valueClass classes}. A table is a folder, an S3 prefix, or a bare name
 * in the home's lake.
 */
public final class Producer {
  private final Wiring wiring;

  Producer(Wiring wiring) {
    this.wiring = wiring;
  }

  /**
   * Commits all records or none. Nothing is stored in the clear unless the option {@code clear} or
   * {@code partitionBy} names it.
   *
   * @param records iterated twice when the write creates a table and must infer its bounds, or when
   *     those are tight
   */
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

  /** Creates an empty table unless it exists. Bounds that it does not declare follow the data. */
  public void create(String table, List<Field> fields, Map<String, String> options) {
    write(table, fields, WriteMode.IGNORE, options, List.of());
  }

  /** For a few records at a time. Its files are unbatched, so that reads can pack them densely. */
  public Appender appender(String table) {
    return appender(table, Map.of());
  }

  /** With write options, such as wider bounds. */
  public Appender appender(String table, Map<String, String> options) {
    TableWriter tables = wiring.tableWriter();
    Snapshot snapshot = tables.writable(wiring.locate(table));
    Map<String, String> unbatched = new HashMap<>(Map.of("batched", "false"));
    unbatched.putAll(options);
    return new Appender(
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

  /**
   * Deletes this producer's records whose value in a clear column, which may be null, passes the
   * test. Returns how many. The table's owner is refused if the test passes a record of another
   * producer, unless the setting {@code otherProducers} is {@code keep}.
   */
  public long delete(String table, String clearColumn, Predicate<@Nullable Object> test) {
    TableWriter tables = wiring.tableWriter();
    return Deletion.run(tables, wiring.locate(table), examiners(tables, clearColumn, test));
  }

  /**
   * Like {@link #delete}, but leaves such a record in no version. If there was one, the versions
   * before now can no longer be read.
   */
  public Erasure erase(String table, String clearColumn, Predicate<@Nullable Object> test) {
    TableWriter tables = wiring.tableWriter();
    return new Eraser(tables, wiring.locate(table), examiners(tables, clearColumn, test)).run();
  }

  /** Compacting, checking and cleaning up this producer's part of a table. */
  public Upkeep upkeep(String table) {
    return new Upkeep(wiring.tableWriter(), wiring.locate(table), false);
  }

  /** Who may read this producer's records in that table, and write to it. It need not exist yet. */
  public Grants grants(String table) {
    return new Grants(wiring, Objects.requireNonNull(table), null, null, null);
  }

  /** The same for every table, future ones included. */
  public Grants grantsOnAllTables() {
    return new Grants(wiring, null, null, null, null);
  }

  /**
   * Returns what applications have asked of this producer's records in that table, newest first.
   * The stream fetches more from the key authority as it is read.
   */
  public Stream<LoggedQuery> queries(String table) {
    Registry registry = wiring.registry(Role.PRODUCER);
    Location location = wiring.locate(table);
    // The log outlives a table that is dropped.
    Head head = registry.lastHead(location).orElseGet(() -> registry.requireHead(location));
    return registry.queries().of(wiring.party(Role.PRODUCER).name(), head.location());
  }

  /** Empty if there is no such table. */
  public Optional<List<Field>> fields(String table) {
    Location location = wiring.locate(table);
    return wiring
        .registry(Role.PRODUCER)
        .head(location)
        .map(head -> wiring.producerLog().replay(location, head).schema().fields());
  }

  /**
   * This producer's records in the order of their files, each checked against its tags before it is
   * given.
   *
   * @throws IntegrityException on reaching a file that was changed
   */
  public Stream<@Nullable Object[]> read(String table) {
    return read(table, Map.of());
  }

  /** Takes the options {@code versionAsOf} and {@code timestampAsOf}. */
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
