package io.authcsher.spark.internal.write;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.kernel.write.OwnTable;
import io.authcsher.lake.internal.kernel.write.Transaction;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.spark.internal.read.RecordCondition;
import io.authcsher.spark.internal.read.SparkColumns;
import io.authcsher.spark.internal.read.TableRef;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Plans a write on the driver, and runs it.
 *
 * @param declared the columns of a catalog's table, or none for a path
 * @param properties those of a table that the write creates
 */
public record FrameWriter(
    TableRef table,
    StructType declared,
    Map<String, String> options,
    Map<String, String> properties) {
  private static final String REPLACE_WHERE = "replaceWhere";
  private static final String OVERWRITE_MODE = "partitionOverwriteMode";
  private static final String PARTITION_COLUMNS = "__partition_columns";

  // Spark's writers pass these on along with the user's options for the format.
  private static final List<String> NOT_FOR_PLANNING =
      List.of(REPLACE_WHERE, PARTITION_COLUMNS, "path", "checkpointLocation", "queryName");

  public FrameWriter {
    options = TableRef.caseInsensitive(options);
  }

  /** Writes to a path, where an overwrite starts the table afresh. */
  public void save(Dataset<Row> data, SaveMode mode) {
    if (mode == SaveMode.Overwrite && options.containsKey(REPLACE_WHERE)) {
      overwrite(data);
    } else if (mode == SaveMode.Overwrite) {
      with(OVERWRITE_MODE, overwriteMode()).write(data, WriteMode.OVERWRITE);
    } else {
      write(
          data,
          mode == SaveMode.Append
              ? WriteMode.APPEND
              : mode == SaveMode.Ignore ? WriteMode.IGNORE : WriteMode.ERROR_IF_EXISTS);
    }
  }

  public void write(Dataset<Row> data, WriteMode mode) {
    requireNoCondition();
    plan(data.schema(), numbered(data), mode).ifPresent(write -> run(data, write));
  }

  /** Spark runs a MERGE that only inserts as an append. */
  void merge(Dataset<Row> data, long readVersion) {
    requireNoCondition();
    run(data, append(data).merging(readVersion));
  }

  public void writeEmpty(WriteMode mode) {
    plan(declared, null, mode).ifPresent(write -> write.commit(List.of()));
  }

  /** Replaces the records that the options say, or else all, and keeps the table's schema. */
  public void overwrite(Dataset<Row> data) {
    String condition = options.get(REPLACE_WHERE);
    boolean dynamic = "dynamic".equalsIgnoreCase(options.get(OVERWRITE_MODE));
    if (condition != null && !dynamic) {
      replace(data, functions.expr(condition));
    } else {
      requireNoCondition();
      run(data, append(data).as(dynamic ? Action.OVERWRITE_PARTITIONS : Action.OVERWRITE));
    }
  }

  public void truncate() {
    plan(declared, null, WriteMode.APPEND).orElseThrow().as(Action.OVERWRITE).commit(List.of());
  }

  /** Returns this writer with the session's way of overwriting, unless the options have one. */
  public FrameWriter overwritingAsConfigured() {
    return options.containsKey(REPLACE_WHERE) ? this : with(OVERWRITE_MODE, overwriteMode());
  }

  public static InvalidInputException optionsLost(Location table) {
    return new InvalidInputException(
        "Spark drops the options of this insertInto, so it is not known which records of %s it should replace, and nothing was changed. Add format(\"authcsher\") and use the catalog io.authcsher.spark.AuthCsherCatalog, or use INSERT OVERWRITE."
            .formatted(quote(table)));
  }

  void replace(Dataset<Row> data, Column condition) {
    run(data, replacing(append(data), condition));
  }

  /** Returns a write whose records Spark sends later, so that they cannot be read ahead. */
  TableWrite start(OwnTable target, LogicalWriteInfo info, Action action) {
    Transaction append = plan(target, info.schema(), null, WriteMode.APPEND).orElseThrow();
    // Spark chooses a dynamic overwrite by its session's setting, which a condition overrides.
    String condition = action == Action.APPEND ? null : options.get(REPLACE_WHERE);
    if (condition == null) {
      requireNoCondition();
    }
    Transaction write =
        condition == null ? append.as(action) : replacing(append, functions.expr(condition));
    return new TableWrite(
        write, info.schema(), info.queryId(), write.action() == Action.OVERWRITE_PARTITIONS);
  }

  void requireNoCondition() {
    if (options.containsKey(REPLACE_WHERE)) {
      throw new InvalidInputException(
          "The option 'replaceWhere' needs an overwrite of a table's records, with no other"
              + " condition and no dynamic partitionOverwriteMode. Use mode(\"overwrite\") with"
              + " save or insertInto.");
    }
  }

  OwnTable target() {
    return table.own();
  }

  static Column columnAt(int position) {
    return functions.col("column" + position);
  }

  private Transaction replacing(Transaction append, Column condition) {
    return append.replacing(
        RecordCondition.of(table.session(), append.schema(), condition),
        new SparkWorkers(table.session()));
  }

  private Transaction append(Dataset<Row> data) {
    return plan(data.schema(), numbered(data), WriteMode.APPEND).orElseThrow();
  }

  private Optional<Transaction> plan(
      StructType given, @Nullable Dataset<Row> data, WriteMode mode) {
    return plan(target(), given, data, mode);
  }

  private Optional<Transaction> plan(
      OwnTable target, StructType given, @Nullable Dataset<Row> data, WriteMode mode) {
    Map<String, String> own = TableRef.caseInsensitive(options);
    String partitionBy = own.get(PARTITION_COLUMNS);
    if (partitionBy != null) {
      own.put("partitionBy", namesOf(Json.read(partitionBy, String[].class), given));
    }
    NOT_FOR_PLANNING.forEach(own::remove);
    return target.write(
        SparkColumns.fieldsOf(given),
        mode,
        own,
        new FrameSource(given, declared, properties, Sessions.zone(table.session()), data));
  }

  private void run(Dataset<Row> data, Transaction write) {
    // Sorted, a task makes one file for each partition however many there are.
    Column[] order =
        write.partitionFields().stream().map(FrameWriter::columnAt).toArray(Column[]::new);
    Dataset<Row> rows =
        order.length == 0 ? numbered(data) : numbered(data).sortWithinPartitions(order);
    new PlannedTable(
            table.location().text(), rows.schema(), new TableWrite(write, data.schema(), "", false))
        .fill(rows);
  }

  private String overwriteMode() {
    return options.getOrDefault(
        OVERWRITE_MODE, table.session().conf().get("spark.sql.sources." + OVERWRITE_MODE));
  }

  private FrameWriter with(String option, String value) {
    Map<String, String> changed = TableRef.caseInsensitive(options);
    changed.put(option, value);
    return new FrameWriter(table, declared, changed, properties);
  }

  /** A name that is no column's may be in backticks, as Spark's other writers want it. */
  private static String namesOf(String[] names, StructType given) {
    return Arrays.stream(names)
        .map(
            name ->
                name.startsWith("`") && !List.of(given.fieldNames()).contains(name)
                    ? name
                    : Options.join(List.of(name)))
        .collect(Collectors.joining(","));
  }

  /** From here on columns go by position, so that no name is ever parsed. */
  private static Dataset<Row> numbered(Dataset<Row> data) {
    return data.toDF(
        IntStream.range(0, data.schema().size())
            .mapToObj(at -> "column" + at)
            .toArray(String[]::new));
  }

  /** Creates the log of a table that so far was only declared. */
  public static void create(TableRef table) {
    if (!table.exists()) {
      new FrameWriter(table, table.declared(), table.options(), Map.of())
          .writeEmpty(WriteMode.IGNORE);
    }
  }
}
