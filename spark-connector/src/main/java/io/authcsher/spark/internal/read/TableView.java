package io.authcsher.spark.internal.read;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.scan.RecordScan;
import io.authcsher.lake.internal.protocol.value.TwinDemand;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.columns.DepthCheck;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import io.authcsher.spark.internal.columns.StableRepartition;
import io.authcsher.spark.internal.session.Sessions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A version of a table, as the read options make it look.
 *
 * @param implied true if no view was named, and an option that only blocks have chose them
 * @param usage null unless the job that reads it has been analysed
 */
public record TableView(
    SparkSession session,
    Settings settings,
    Snapshot snapshot,
    @Nullable RecordCondition where,
    @Nullable String whereText,
    ReadOptions options,
    boolean positions,
    boolean implied,
    @Nullable Usage usage) {
  private static final List<String> OF_RECORDS =
      List.of("application", "versionAsOf", "timestampAsOf");

  /** The run of a job that a read belongs to, and its demands on columns by name. */
  public record Usage(long run, Map<String, TwinDemand> demands) {}

  public static TableView ofRecords(TableRef table, AsOf when) {
    return load(table, null, ReadOptions.ofRecords(when), false, false);
  }

  public static TableView load(TableRef table, Map<String, String> given) {
    Map<String, String> options = TableRef.caseInsensitive(given);
    boolean positions = options.remove(RecordsViewReader.POSITIONS) != null;
    String where = options.remove("where");
    ReadOptions parsed = ReadOptions.parse(options);
    if (options.containsKey("view")) {
      return load(table, where, parsed, positions, false);
    }
    OF_RECORDS.forEach(options::remove);
    boolean blocks = where != null || !options.isEmpty();
    return load(table, where, blocks ? parsed : parsed.inRecords(), positions, blocks);
  }

  private static TableView load(
      TableRef ref,
      @Nullable String where,
      ReadOptions options,
      boolean positions,
      boolean implied) {
    SparkSession session = ref.session();
    Settings settings = ref.settings();
    Kernel kernel = ref.kernel();
    Location table = ref.location();
    if (where != null && hasRecords(options)) {
      throw new InvalidInputException(
          "A view of records has no option 'where'. Filter the DataFrame instead.");
    }
    if (options.view() == ReadOptions.View.CLEAR) {
      return new TableView(
          session,
          settings,
          kernel.ownPart(table, options.asOf()),
          null,
          null,
          options,
          false,
          false,
          null);
    }
    if (!hasRecords(options)) {
      requireSealStore(session, kernel);
    }

    Snapshot snapshot = kernel.snapshot(table, options.asOf());
    return new TableView(
        session,
        settings,
        snapshot,
        where == null ? null : RecordCondition.onClear(session, snapshot.schema(), where),
        where,
        options,
        positions,
        implied,
        null);
  }

  public TableView with(Usage known) {
    return new TableView(
        session, settings, snapshot, where, whereText, options, positions, implied, known);
  }

  /** Returns the blocks of this view of records, in which each of those columns has one value. */
  public TableView inBlocks(List<String> groups) {
    requireSealStore(session, Kernel.of(settings));
    return new TableView(
        session, settings, snapshot, null, null, options.inBlocks(groups), false, false, null);
  }

  /** Returns the options that say which records a row stands for, and how precisely. */
  public String selection() {
    Map<String, @Nullable Object> chosen = new LinkedHashMap<>();
    chosen.put("version", snapshot.head().version());
    chosen.put("view", options.view().name().toLowerCase(Locale.ROOT));
    chosen.put("where", whereText);
    chosen.put("keyColumn", options.key());
    chosen.put("keys", options.keys() == null ? null : Options.join(options.keys()));
    chosen.put("groupBy", options.groupBy().isEmpty() ? null : Options.join(options.groupBy()));
    chosen.put("precision", isEncrypted() ? options.maxError() : null);
    return chosen.entrySet().stream()
        .filter(option -> option.getValue() != null)
        .map(Object::toString)
        .collect(Collectors.joining("; "));
  }

  public boolean isEncrypted() {
    return !hasRecords(options);
  }

  /** Returns a scan that gives those columns record by record. */
  public RecordScan scanOf(List<Integer> columns) {
    return RecordScan.of(settings, snapshot, columns);
  }

  TwinDemand demandOn(int column) {
    return usage == null
        ? TwinDemand.UNKNOWN
        : usage.demands().getOrDefault(snapshot.schema().column(column).name(), TwinDemand.UNKNOWN);
  }

  /** Returns the files that the options leave. */
  List<DataFile> files() {
    List<DataFile> files = options.candidates(snapshot);
    return where == null
        ? files
        : new FilePruner(snapshot.schema(), where.columns()).prune(files, where.predicates());
  }

  /** Returns the columns that have one value in each row. */
  List<Integer> scalarColumns() {
    return hasRecords(options) ? snapshot.schema().ids() : options.scalarColumns(snapshot.schema());
  }

  List<Integer> columns() {
    return Stream.concat(
            options.visibleColumns(snapshot.schema()).stream(),
            positions ? Stream.of(RecordScan.FILE, RecordScan.RECORD) : Stream.empty())
        .toList();
  }

  int idOf(String name) {
    return name.equals(RecordsViewReader.FILE)
        ? RecordScan.FILE
        : name.equals(RecordsViewReader.RECORD) ? RecordScan.RECORD : snapshot.schema().idOf(name);
  }

  public StructType schema() {
    return schema(columns());
  }

  public StructType schema(List<Integer> columns) {
    List<Integer> scalars = scalarColumns();
    return DataTypes.createStructType(
        columns.stream()
            .map(
                id ->
                    id == RecordScan.FILE
                        ? DataTypes.createStructField(
                            RecordsViewReader.FILE, DataTypes.LongType, !positions)
                        : id == RecordScan.RECORD
                            ? DataTypes.createStructField(
                                RecordsViewReader.RECORD, DataTypes.IntegerType, false)
                            : fieldOf(snapshot.schema().column(id), scalars.contains(id)))
            .toList());
  }

  private StructField fieldOf(Column column, boolean scalar) {
    // A compiled query pads text itself, where its own read of the table had Spark do so.
    if (hasRecords(options) && !positions) {
      return SparkColumns.of(column);
    }
    DataType type = SparkTypes.toSpark(column.type());
    if (!scalar && column.encoding() != null) {
      return DataTypes.createStructField(
          column.name(), EncryptedColumns.TYPE, true, DepthCheck.readAt(options.depthOrDefault()));
    }
    return DataTypes.createStructField(
        column.name(), scalar ? type : DataTypes.createArrayType(type), true);
  }

  private static boolean hasRecords(ReadOptions options) {
    return options.view() == ReadOptions.View.CLEAR || options.view() == ReadOptions.View.RECORDS;
  }

  /** Every read of ciphertexts starts here, so this also makes their shuffles repeatable. */
  private static void requireSealStore(SparkSession session, Kernel kernel) {
    Sessions.addRule(session, new StableRepartition());
    if (!session.sparkContext().isLocal() && kernel.setting("seals") == null) {
      throw new InvalidInputException(
          "On a cluster, executors need a shared place for their seals. Set spark.authcsher.seals"
              + " to an S3 prefix or a shared folder.");
    }
  }
}
