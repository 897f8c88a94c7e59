package io.authcsher.spark.internal.catalyst.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;

import io.authcsher.lake.internal.application.OpenedQuery;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.RemainderRunner;
import io.authcsher.spark.internal.catalyst.Trees;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * Gives Spark the opened rows of a query's parts. A large part goes to the block manager a few
 * megabytes at a time, which keeps on disk what does not fit in memory. Closing removes them.
 */
final class OpenedParts implements AutoCloseable {
  private static final int CHUNK_BYTES = 4 << 20;

  private final SparkSession spark;
  private final OpenedQuery opened;
  private final List<Broadcast<byte[]>> chunks = new ArrayList<>();

  OpenedParts(SparkSession spark, OpenedQuery opened) {
    this.spark = spark;
    this.opened = opened;
  }

  /** Returns true if all parts so far are local relations. */
  boolean areSmall() {
    return chunks.isEmpty();
  }

  LogicalPlan rowsOf(SparkRemainder.Leaf leaf, List<Attribute> columns) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    int first = chunks.size();
    ByteArrayOutputStream chunk = new ByteArrayOutputStream();
    RemainderRunner.run(
        leaf.remainder(),
        fragment -> {
          Wire.require(fragment < leaf.inputs().size());
          return opened.rows(leaf.inputs().get(fragment));
        },
        row -> {
          if (chunk.size() >= CHUNK_BYTES) {
            chunks.add(context.broadcast(chunk.toByteArray()));
            chunk.reset();
          }
          chunk.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(row.getSizeInBytes()).array());
          chunk.writeBytes(row.getBytes());
        });
    int width = columns.size();
    if (chunks.size() == first) {
      return CaseClasses.make(
          LocalRelation.class,
          Trees.seqOf(columns),
          Trees.seqOf(rowsIn(chunk.toByteArray(), width)));
    }
    chunks.add(context.broadcast(chunk.toByteArray()));
    List<Broadcast<byte[]>> own = new ArrayList<>(chunks.subList(first, chunks.size()));
    LogicalPlan rows =
        frameOf(
                spark,
                context
                    .parallelize(IntStream.range(0, own.size()).boxed().toList(), own.size())
                    .flatMap(index -> rowsIn(own.get(index).value(), width).iterator())
                    .rdd(),
                columns.stream()
                    .map(
                        column ->
                            DataTypes.createStructField(column.name(), column.dataType(), true))
                    .toList())
            .queryExecution()
            .logical();
    List<Attribute> given = outputOf(rows);
    return project(
        IntStream.range(0, width).mapToObj(at -> aliasAs(given.get(at), columns.get(at))).toList(),
        rows);
  }

  @SuppressWarnings("unchecked") // The method gives rows.
  static Dataset<Row> frameOf(SparkSession spark, Object rows, List<StructField> fields) {
    return (Dataset<Row>)
        Trees.call(spark, "internalCreateDataFrame", rows, Plans.schemaOf(fields), false);
  }

  @Override
  public void close() {
    chunks.forEach(Broadcast::destroy);
  }

  private static List<InternalRow> rowsIn(byte[] chunk, int width) {
    List<InternalRow> rows = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(chunk); in.hasRemaining(); ) {
      byte[] bytes = new byte[(int) in.getLong()];
      in.get(bytes);
      UnsafeRow row = new UnsafeRow(width);
      row.pointTo(bytes, bytes.length);
      rows.add(row);
    }
    return rows;
  }
}
