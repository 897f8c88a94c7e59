package io.authcsher.spark.internal.exec;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.kernel.query.InputRows;
import io.authcsher.lake.internal.kernel.query.PlannedQuery;
import io.authcsher.lake.internal.kernel.query.QueryInput;
import io.authcsher.lake.internal.kernel.query.QueryTasks;
import io.authcsher.lake.internal.kernel.scan.BlockScan;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.input.InputReads;
import io.authcsher.spark.internal.read.TableReads;
import io.authcsher.spark.internal.session.Sessions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.LongAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** One {@link Input} as Spark's tasks hold it, and the tasks that turn it into pieces. */
record Stage(Input input, JavaRDD<InternalRow> rows, List<ValueType> keys, @Nullable Sums sums)
    implements QueryInput {
  static Stage of(SparkSession spark, Input input) {
    StructType schema = input.rows().schema();
    if (!(input instanceof Input.Protected records)) {
      return new Stage(
          input,
          input.rows().queryExecution().toRdd().toJavaRDD(),
          typesOf(schema, 0, schema.size()),
          null);
    }
    int firstKey = InputRows.firstKey(records.tables().size());
    return new Stage(
        input,
        RecordOrder.rowsOf(spark, records),
        typesOf(schema, firstKey, records.keys()),
        new Sums(
            InputReads.sidesOf(records),
            usedInputs(records, firstKey + records.keys()),
            records.measures(),
            !records.perRecord(),
            records.reordered(),
            records.safeguards()));
  }

  @Override
  public List<TableRead> clearReads() {
    return TableReads.of(input.rows());
  }

  @Override
  public int tasks() {
    return rows.getNumPartitions();
  }

  @Override
  public List<long[]> inEachTask(Pass pass) {
    return Sessions.run(
        rows.mapPartitions(own -> List.of(pass.over(new SparkRows(own))).iterator())::collect);
  }

  @Override
  public List<long[]> inFirstRows(int count, Pass pass) {
    JavaRDD<long[]> found = rows.map(row -> pass.over(new SparkRows(List.of(row).iterator())));
    return Sessions.run(() -> found.take(count));
  }

  @Override
  public Optional<String> storedColumnAt(int column) {
    return StoredColumns.nameAt(input.rows(), column);
  }

  /**
   * Returns each piece with the number of its part. The position is this input's among those of the
   * query.
   */
  JavaRDD<Map.Entry<Integer, byte[]>> pieces(PlannedQuery query, int position) {
    QueryTasks tasks = query.tasks();
    if (sums == null) {
      return rows.mapPartitionsWithIndex(
          (task, own) -> tasks.list(position, task, new SparkRows(own)), false);
    }
    Broadcast<List<Map<Long, String>>> files =
        JavaSparkContext.fromSparkContext(rows.context()).broadcast(query.filesOf(position));
    List<LongAccumulator> metrics =
        BlockScan.METRICS.stream().map(rows.context()::longAccumulator).toList();
    return rows.mapPartitionsWithIndex(
        (task, own) ->
            piecesOf(tasks.retrieve(position, task, new SparkRows(own), files.value()), metrics),
        false);
  }

  private static Iterator<Map.Entry<Integer, byte[]>> piecesOf(
      QueryTasks.Retrieval retrieval, List<LongAccumulator> metrics) {
    TaskCompletionListener ending =
        context -> {
          retrieval.close();
          IntStream.range(0, metrics.size())
              .forEach(at -> metrics.get(at).add(retrieval.readings().get(at)));
        };
    TaskContext.get().addTaskCompletionListener(ending);
    return retrieval.pieces();
  }

  private static List<ValueType> typesOf(StructType schema, int first, int count) {
    return Arrays.stream(schema.fields(), first, first + count)
        .map(field -> SparkTypes.toField(field).type())
        .toList();
  }

  /** Returns each clear input's type, or null if no measure uses it. */
  private static List<@Nullable ValueType> usedInputs(Input.Protected input, int first) {
    StructType schema = input.records().schema();
    List<@Nullable ValueType> types =
        new ArrayList<>(Collections.nCopies(schema.size() - first, null));
    input.polynomials().stream()
        .flatMap(Polynomial::factors)
        .flatMap(Factor::inputs)
        .distinct()
        .forEach(at -> types.set(at, SparkTypes.toField(schema.fields()[first + at]).type()));
    return types;
  }
}
