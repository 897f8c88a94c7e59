package io.authcsher.spark.internal;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.format.Column;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.format.Snapshot;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.store.Location;
import io.authcsher.lake.internal.value.Demand;
import io.authcsher.spark.internal.catalyst.DepthCheck;
import io.authcsher.spark.internal.catalyst.RecordCondition;
import java.util.List;
import java.util.Map;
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
 * @param usage null unless the job that reads it has been analysed
 */
record TableView(
    SparkSession session,
    Settings settings,
    Snapshot snapshot,
    @Nullable RecordCondition where,
    ReadOptions options,
    boolean positions,
    @Nullable Usage usage) {

  /** The run of a job that a read belongs to, and its demands on columns by name. */
  record Usage(long run, Map<String, Demand> demands) {}

  static TableView load(
      SparkSession session,
      String path,
      @Nullable String where,
      ReadOptions options,
      boolean positions) {
    Settings settings = Sessions.settings(session);
    Wiring wiring = new Wiring(settings);
    Location table = wiring.locate(path);
    if (where != null && hasRecords(options)) {
      throw new InvalidInputException(
          "A view of records has no option 'where'. Filter the DataFrame instead.");
    }
    if (options.view() == ReadOptions.View.CLEAR) {
      return new TableView(
          session,
          settings,
          wiring.recordReader().ownPart(wiring.producerLog().read(table, options.asOf())),
          null,
          options,
          false,
          null);
    }
    if (!hasRecords(options)) {
      Sessions.requireSealStore(session, wiring);
    }
    Snapshot snapshot = wiring.tableReader().log().read(table, options.asOf());
    return new TableView(
        session,
        settings,
        snapshot,
        where == null ? null : RecordCondition.parse(session, snapshot.schema(), where),
        options,
        positions,
        null);
  }

  TableView with(Usage known) {
    return new TableView(session, settings, snapshot, where, options, positions, known);
  }

  boolean isEncrypted() {
    return !hasRecords(options);
  }

  Demand demandOn(int column) {
    return usage == null
        ? Demand.UNKNOWN
        : usage.demands().getOrDefault(snapshot.schema().column(column).name(), Demand.UNKNOWN);
  }

  /** The files that the options leave. */
  List<DataFile> files() {
    List<DataFile> files = options.candidates(snapshot);
    return where == null
        ? files
        : new FilePruner(snapshot.schema(), where.columns()).prune(files, where.predicates());
  }

  /** The columns that have one value in each row. */
  List<Integer> scalarColumns() {
    return hasRecords(options) ? snapshot.schema().ids() : options.scalarColumns(snapshot.schema());
  }

  List<Integer> columns() {
    return Stream.concat(
            options.visibleColumns(snapshot.schema()).stream(),
            positions ? Stream.of(ClearRows.FILE_ID, ClearRows.RECORD_ID) : Stream.empty())
        .toList();
  }

  int idOf(String name) {
    return name.equals(ClearRows.FILE)
        ? ClearRows.FILE_ID
        : name.equals(ClearRows.RECORD) ? ClearRows.RECORD_ID : snapshot.schema().idOf(name);
  }

  StructType schema() {
    return schema(columns());
  }

  StructType schema(List<Integer> columns) {
    List<Integer> scalars = scalarColumns();
    return DataTypes.createStructType(
        columns.stream()
            .map(
                id ->
                    id == ClearRows.FILE_ID
                        ? DataTypes.createStructField(ClearRows.FILE, DataTypes.LongType, false)
                        : id == ClearRows.RECORD_ID
                            ? DataTypes.createStructField(
                                ClearRows.RECORD, DataTypes.IntegerType, false)
                            : fieldOf(snapshot.schema().column(id), scalars.contains(id)))
            .toList());
  }

  private StructField fieldOf(Column column, boolean scalar) {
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
}
