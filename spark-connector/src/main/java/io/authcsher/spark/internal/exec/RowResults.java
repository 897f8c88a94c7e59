package io.authcsher.spark.internal.exec;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.kernel.query.Recipient;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import io.authcsher.spark.internal.read.TableReads;
import io.authcsher.spark.internal.rules.Origins;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Converts between a job's rows and a result that another process can open. */
public final class RowResults {
  /** A compiled query keeps its last steps in the column metadata under this key. */
  public static final String FINISHING = "authcsher.finishing";

  private static final Logger LOG = LoggerFactory.getLogger(RowResults.class);

  private RowResults() {}

  private static Optional<String> finishingOf(Dataset<Row> compiled) {
    return Arrays.stream(compiled.schema().fields())
        .filter(field -> field.metadata().contains(FINISHING))
        .map(field -> field.metadata().getString(FINISHING))
        .findFirst();
  }

  public static Dataset<Row> open(
      SparkSession spark, ResultRows result, Opener opener, boolean withBounds) {
    if (result.finishing() == null) {
      return OpenedRows.of(frameOf(spark, result), opener, withBounds);
    }
    return frameOf(spark, opener.finishedRows(result, withBounds, LOG::warn));
  }

  /** Runs a job that reads tables and opens it, and leaves none of the seals that it made. */
  public static Dataset<Row> openHere(
      Dataset<Row> job, Recipient recipient, Opener opener, boolean withBounds) {
    try (ColumnJob run = new ColumnJob(job)) {
      Origin origin = recipient.clearRows(Origins.textOf(job), TableReads.of(run.frame()));
      return Origins.attach(OpenedRows.of(run.frame(), opener, withBounds), origin);
    }
  }

  /** Opens values that nobody vouches for, such as a frame that release 0.1.0 stored. */
  public static Dataset<Row> openUnsigned(Dataset<Row> job, Opener opener, boolean withBounds) {
    if (finishingOf(job).isPresent()) {
      return open(job.sparkSession(), collect(job), opener, withBounds);
    }
    try (ColumnJob run = new ColumnJob(job)) {
      return OpenedRows.of(run.frame(), opener, withBounds);
    }
  }

  /** Runs the job for a destination that copies its signed pieces, and then leaves no seal. */
  public static void sign(
      Dataset<Row> job, Recipient recipient, Consumer<SignedResult> destination) {
    try (ColumnJob run = new ColumnJob(job)) {
      Origin origin = recipient.clearRows(Origins.textOf(job), TableReads.of(run.frame()));
      destination.accept(recipient.sign(origin, collect(run.frame())));
    }
  }

  public static IntegrityException unsigned() {
    return new IntegrityException(
        "The frame has values that no consumer signed, so whoever can write where they were stored"
            + " could have changed them. Store the whole frame that AuthCsher.sql or"
            + " AuthCsher.compile makes of a query over an authcsher table. If only the consumer"
            + " can write there, as may hold for a frame of release 0.1.0, use"
            + " Application.allowingUnsigned(), or unsigned=True in Python.");
  }

  public static ResultRows collect(Dataset<Row> compiled) {
    List<ResultRows.Heading> columns =
        Arrays.stream(compiled.schema().fields()).map(RowResults::headingOf).toList();
    List<@Nullable Object[]> rows =
        Rollbacks.rowsOf(compiled).stream()
            .<@Nullable Object[]>map(
                row ->
                    IntStream.range(0, columns.size())
                        .mapToObj(at -> cellOf(row, at, columns.get(at)))
                        .toArray())
            .toList();
    return new ResultRows(columns, rows, Instant.now(), finishingOf(compiled).orElse(null));
  }

  private static Dataset<Row> frameOf(SparkSession spark, ResultRows result) {
    StructType schema =
        Plans.schemaOf(
            result.columns().stream()
                .map(
                    column -> {
                      DataType type =
                          column.type() == null
                              ? EncryptedColumns.TYPE
                              : SparkTypes.toSpark(column.type());
                      return DataTypes.createStructField(
                          column.name(),
                          column.list() ? DataTypes.createArrayType(type) : type,
                          true);
                    })
                .toList());
    return spark.createDataFrame(
        result.rows().stream()
            .map(
                row ->
                    RowFactory.create(
                        Arrays.stream(row)
                            .map(
                                cell ->
                                    cell instanceof Value value
                                        ? EncryptedColumns.rowOf(value)
                                        : cell)
                            .toArray()))
            .toList(),
        schema);
  }

  private static ResultRows.Heading headingOf(StructField field) {
    if (EncryptedColumns.isEncrypted(field.dataType())) {
      return new ResultRows.Heading(field.name(), null, false);
    }
    DataType element =
        field.dataType() instanceof ArrayType array ? array.elementType() : field.dataType();
    return new ResultRows.Heading(
        field.name(),
        SparkTypes.toField(DataTypes.createStructField(field.name(), element, true)).type(),
        field.dataType() instanceof ArrayType);
  }

  private static @Nullable Object cellOf(InternalRow row, int at, ResultRows.Heading column) {
    ValueType type = column.type();
    if (row.isNullAt(at)) {
      return null;
    }
    if (type == null) {
      InternalRow struct = row.getStruct(at, EncryptedColumns.TYPE.size());
      return struct.isNullAt(EncryptedColumns.BYTES)
          ? null
          : Value.read(struct.getBinary(EncryptedColumns.BYTES)).toOpen();
    }
    if (!column.list()) {
      return SparkTypes.get(row, at, type);
    }
    ArrayData array = row.getArray(at);
    return IntStream.range(0, array.numElements())
        .mapToObj(index -> SparkTypes.get(array, index, type))
        .toList();
  }
}
