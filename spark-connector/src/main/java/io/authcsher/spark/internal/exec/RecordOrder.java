package io.authcsher.spark.internal.exec;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.shiftright;
import static org.apache.spark.sql.functions.udf;

import io.authcsher.lake.internal.kernel.query.InputRows;
import io.authcsher.lake.internal.kernel.query.QueryInput;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.session.Sessions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Brings an input's rows into a few large tasks, and into an order in which the stripes that they
 * touch come up together. Every batch that touches a lane retrieves all of it.
 */
final class RecordOrder {

  private static final long MAX_TASK = 1 << 25;

  private RecordOrder() {}

  static JavaRDD<InternalRow> rowsOf(SparkSession spark, Input.Protected input) {
    long stored = input.tables().get(0).records();
    int tasks =
        (int)
            Math.max(
                Math.min(spark.sparkContext().defaultParallelism(), stored / QueryInput.MIN_TASK),
                stored / MAX_TASK + 1);
    Dataset<Row> records = input.records();
    if (input.reordered()) {
      records =
          records
              .toDF(
                  IntStream.range(0, records.schema().size())
                      .mapToObj(at -> "c" + at)
                      .toArray(String[]::new))
              .repartition(tasks, fileOf(0))
              .sortWithinPartitions(orderOf(input.tables()));
    }
    JavaRDD<InternalRow> rows = Sessions.run(records.queryExecution()::toRdd).toJavaRDD();
    return rows.getNumPartitions() > tasks ? rows.coalesce(tasks) : rows;
  }

  /**
   * A join goes block by block through its tables, as a nested loop would. Within those it goes by
   * stripes, so that a batch that fills up early still ends between two.
   */
  private static Column[] orderOf(List<Snapshot> tables) {
    if (tables.size() == 1) {
      return new Column[] {fileOf(0), recordOf(0)};
    }
    List<Column> starts =
        IntStream.range(0, tables.size())
            .mapToObj(
                side ->
                    udf(StripeStarts.of(tables.get(side)), DataTypes.LongType)
                        .apply(fileOf(side), recordOf(side)))
            .toList();
    List<Column> order = new ArrayList<>();
    starts.forEach(start -> order.add(shiftright(start, QueryInput.BLOCK_BITS)));
    order.addAll(starts);
    order.add(recordOf(0));
    return order.toArray(Column[]::new);
  }

  private static Column fileOf(int side) {
    return col("c" + InputRows.fileColumn(side));
  }

  private static Column recordOf(int side) {
    return col("c" + (InputRows.fileColumn(side) + 1));
  }

  /**
   * Tells how many of the table's records come before a record's stripe, or -1 without a record.
   */
  private record StripeStarts(Map<Long, Extent> files)
      implements UDF2<@Nullable Long, @Nullable Integer, Long> {
    private record Extent(long start, int stripeRecords) implements Serializable {}

    static StripeStarts of(Snapshot table) {
      Map<Long, Extent> files = new HashMap<>();
      long start = 0;
      for (DataFile file : table.files()) {
        files.put(file.number(), new Extent(start, file.geometry().stripeRecords()));
        start += file.records();
      }
      return new StripeStarts(files);
    }

    @Override
    public Long call(@Nullable Long file, @Nullable Integer record) {
      Extent extent = files.get(file);
      return extent == null || record == null
          ? -1
          : extent.start() + record - record % extent.stripeRecords();
    }
  }
}
