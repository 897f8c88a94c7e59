package io.authcsher.lake.internal.producer;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.commit.Committer;
import io.authcsher.lake.internal.producer.commit.Conflicts;
import io.authcsher.lake.internal.producer.files.RecordWriter;
import io.authcsher.lake.internal.producer.files.VerifiedDigits;
import io.authcsher.lake.internal.producer.plan.AppendPlanner;
import io.authcsher.lake.internal.producer.plan.Consent;
import io.authcsher.lake.internal.producer.plan.OtherProducers;
import io.authcsher.lake.internal.producer.plan.Replacement;
import io.authcsher.lake.internal.producer.plan.TableFolder;
import io.authcsher.lake.internal.producer.plan.WriteOptions;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.producer.plan.WritePlanner;
import io.authcsher.lake.internal.scheme.keys.ProducerKeys;
import io.authcsher.lake.internal.table.RecordReader;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.log.TableLog;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The producer's side of a write: plan it, write files anywhere, and commit them once. */
public final class TableWriter {
  private static final Logger LOG = LoggerFactory.getLogger(TableWriter.class);

  private final ProducerKeys keys;
  private final Stores stores;
  private final TableLog log;
  private final OtherProducers others;
  private final Registry registry;

  /** The choice about other producers holds wherever a write's options make none. */
  public TableWriter(ProducerKeys keys, Registry registry, Stores stores, OtherProducers others) {
    this.keys = keys;
    this.registry = registry;
    this.stores = stores;
    this.others = others;
    this.log = TableLog.inStores(registry, stores);
  }

  public String producer() {
    return keys.name();
  }

  public ProducerKeys keys() {
    return keys;
  }

  public Stores stores() {
    return stores;
  }

  public TableLog log() {
    return log;
  }

  public OtherProducers others() {
    return others;
  }

  /** Returns nothing if the mode says to write nothing. */
  public Optional<WritePlan> plan(
      Location table,
      List<Field> fields,
      WriteMode mode,
      Map<String, String> given,
      Source source) {
    WriteOptions options = WriteOptions.parse(fields, given, source.zone(), others);
    Head head = registry.lastHead(table).orElse(null);
    if (head == null || head.dropped()) {
      TableFolder folder = new TableFolder(registry, stores.at(table), table);
      folder.requireNoOtherTable();
      folder.requireNoPlainFiles(mode == WriteMode.OVERWRITE);
      return Optional.of(start(table, head, mode, options, source));
    }
    if (mode == WriteMode.IGNORE) {
      return Optional.empty();
    }
    if (mode == WriteMode.ERROR_IF_EXISTS) {
      throw new InvalidInputException(
          "The table %s exists. Append to it, or choose another name.".formatted(quote(table)));
    }
    if (mode == WriteMode.OVERWRITE
        && !options.dynamic()
        && options.others() != OtherProducers.KEEP) {
      return Optional.of(start(table, head, mode, options, source));
    }
    WritePlan append = new AppendPlanner(writable(table), options, source).plan(producer());
    return Optional.of(
        mode == WriteMode.APPEND
            ? append
            : append.as(options.dynamic() ? Action.OVERWRITE_PARTITIONS : Action.OVERWRITE));
  }

  /** Returns the plan of a change to records that the table has, in the schema's order. */
  public WritePlan planWithin(Snapshot table, Action action, Map<String, String> given) {
    Schema schema = table.schema();
    List<DataFile> own = table.filesOf(producer());
    WriteOptions options = WriteOptions.parse(schema.fields(), given, ZoneOffset.UTC, others);
    registry.access().requireWriter(table.head(), producer());
    requireSameSides(schema, own);
    Map<Integer, Fit> widest = new TreeMap<>();
    for (int id : schema.ids(Column.Role.PROTECTED)) {
      widest.put(id, table.fitOf(id, own));
    }
    WritePlan.Layout layout = WritePlan.Layout.of(schema, schema.geometry(), widest);
    if (action != Action.DELETE && !producer().equals(table.head().owner())) {
      new Consent(schema, layout.inputs(), options, own).require();
    }
    return new WritePlan(
        table.table(),
        WriteMode.APPEND,
        action,
        options.others(),
        table.head().version(),
        schema,
        layout);
  }

  /** Returns the latest version, if this producer may commit to it. */
  public Snapshot writable(Location table) {
    registry.access().requireWriter(registry.requireHead(table), producer());
    new TableFolder(registry, stores.at(table), table).requireNoLaterLog();
    return log.read(table);
  }

  /** Renews a plan that is used again. Vacuums before now cannot have touched its next files. */
  public WritePlan renewed(WritePlan plan) {
    Head head = registry.requireHead(plan.location());
    if (head.tableId().equals(plan.table().id())) {
      new Conflicts(plan, producer(), log, head).requireColumnsKept();
    }
    return plan.at(head.version());
  }

  public RecordWriter newWriter(WritePlan plan, RecordFilter required) {
    return new RecordWriter(
        plan.table(), plan.layout(), stores.at(plan.location()), keys, required);
  }

  /** Stores records as files that are not committed yet, or leaves none. */
  public List<DataFile> write(WritePlan plan, Iterable<@Nullable Object[]> records) {
    return write(plan.table(), plan.layout(), records);
  }

  /** Deletes the new files if they are certainly not committed. The caller must not. */
  public void commit(WritePlan plan, Change change) {
    Set<List<@Nullable Object>> written =
        change.added().stream()
            .map(file -> file.partitionValues(plan.schema()))
            .collect(Collectors.toSet());
    commit(
        plan,
        change,
        switch (plan.action()) {
          case OVERWRITE -> removal(plan, file -> true);
          case OVERWRITE_PARTITIONS ->
              removal(plan, file -> written.contains(file.partitionValues(plan.schema())));
          default -> null;
        });
  }

  /** Commits with a further change, which depends on the version that the commit follows. */
  public void commit(WritePlan plan, Change change, @Nullable Function<Snapshot, Change> further) {
    Committer committer = committer(plan);
    try {
      committer.commit(change, BinRefresh.after(further, this, plan));
    } finally {
      if (!committer.mayHaveCommitted()) {
        discard(plan.location(), change.added());
      }
    }
  }

  public void checkpoint(Location table) {
    Access.requireOwner(registry.requireHead(table), producer());
    committer(WritePlan.within(log.read(table), Action.CHECKPOINT))
        .withCheckpoint()
        .commit(Change.NONE, null);
  }

  /**
   * Deletes files that were never passed to {@link #commit}. A failure leaves only unseen files.
   */
  public void discard(Location table, List<DataFile> files) {
    try {
      files.stream().flatMap(file -> file.objects().stream()).forEach(stores.at(table)::delete);
    } catch (AuthCsherException e) {
      LOG.warn("Uncommitted files remain until a vacuum. {}", e.getMessage());
    }
  }

  /**
   * Stores again those of the files' records that pass the test, which gets them in order. The
   * files have the same encodings.
   */
  public List<DataFile> copy(
      Table table, List<DataFile> files, Geometry geometry, Predicate<@Nullable Object[]> kept) {
    return copy(
        table,
        files,
        WritePlan.Layout.like(table.schema(), geometry, files.get(0).encodings()),
        kept);
  }

  public List<DataFile> copy(
      Table table,
      List<DataFile> files,
      WritePlan.Layout layout,
      Predicate<@Nullable Object[]> kept) {
    requireSameSides(table.schema(), files);
    return write(
        table,
        layout,
        () ->
            Iterators.stream(reader().read(table, files, table.schema().ids()))
                .filter(kept)
                .iterator());
  }

  /** Records that are stored again must not become readable to the keeper. */
  private static void requireSameSides(Schema schema, List<DataFile> files) {
    if (files.stream().anyMatch(file -> (file.maskKey() != null) != schema.oneSided())) {
      throw new IntegrityException(
          "The table has become one-sided or two-sided since its files were written, which only a"
              + " false checkpoint can do. Ask its owner why.");
    }
  }

  public RecordReader reader() {
    return new RecordReader(stores, new VerifiedDigits(keys));
  }

  private WritePlan start(
      Location table, @Nullable Head head, WriteMode mode, WriteOptions options, Source source) {
    Schema replaced = Schema.EMPTY;
    if (head != null) {
      Access.requireOwner(head, producer());
      replaced = new Replacement(log, table, head).admit(options.others());
    }
    Schema schema = WritePlanner.newSchema(options, source, replaced);
    return new WritePlan(
        new Table(table, UUID.randomUUID(), schema),
        mode,
        head == null || head.dropped() ? Action.CREATE : Action.REPLACE,
        options.others(),
        head == null ? -1 : head.version(),
        null,
        WritePlanner.layout(schema, null, schema.ids(), options, source, true));
  }

  private List<DataFile> write(
      Table table, WritePlan.Layout layout, Iterable<@Nullable Object[]> records) {
    RecordWriter writer =
        new RecordWriter(table, layout, stores.at(table.location()), keys, RecordFilter.ALL);
    try {
      records.forEach(writer::write);
      return writer.finish();
    } catch (RuntimeException e) {
      discard(table.location(), writer.stored());
      throw e;
    }
  }

  private Function<Snapshot, Change> removal(WritePlan plan, Predicate<DataFile> replaced) {
    return parent -> {
      if (plan.action() == Action.OVERWRITE && plan.others() != OtherProducers.KEEP) {
        Access.requireOwner(parent.head(), producer());
      }
      return Change.replacing(
          plan.others()
              .removable(parent, producer(), parent.files().stream().filter(replaced).toList()),
          List.of());
    };
  }

  private Committer committer(WritePlan plan) {
    return new Committer(plan, stores.at(plan.location()), log, keys);
  }
}
