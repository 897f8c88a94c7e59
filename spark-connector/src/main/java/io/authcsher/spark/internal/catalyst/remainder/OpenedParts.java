package io.authcsher.spark.internal.catalyst.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;

import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.RemainderRunner;
import io.authcsher.spark.internal.catalyst.Trees;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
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
import org.jspecify.annotations.Nullable;

/**
 * Gives Spark the opened rows of a query's parts, and opens each once. What exceeds the plan's few
 * megabytes goes to the block manager, which keeps on disk what does not fit in memory. Closing
 * removes it.
 */
final class OpenedParts implements AutoCloseable {
  private static final int CHUNK_BYTES = 4 << 20;

  private final SparkSession spark;
  private final JavaSparkContext context;
  private final IntFunction<Iterator<@Nullable Object[]>> inputs;
  private final Map<SparkRemainder.Leaf, Chunks> parts = new HashMap<>();
  private int localBytesLeft = CHUNK_BYTES;

  /** The rows of one part: those that the block manager has, and then the rest. */
  private final class Chunks {
    private final List<Broadcast<byte[]>> sent = new ArrayList<>();
    private ByteArrayOutputStream rest = new ByteArrayOutputStream();

    void add(UnsafeRow row) {
      rest.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(row.getSizeInBytes()).array());
      rest.writeBytes(row.getBytes());
      if (rest.size() >= CHUNK_BYTES) {
        send();
      }
    }

    void send() {
      if (rest.size() > 0) {
        sent.add(context.broadcast(rest.toByteArray()));
        rest = new ByteArrayOutputStream();
      }
    }
  }

  /** Takes a way to open each of the query's inputs. */
  OpenedParts(SparkSession spark, IntFunction<Iterator<@Nullable Object[]>> inputs) {
    this.spark = spark;
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.inputs = inputs;
  }

  /** Returns true if all parts so far are local relations. */
  boolean areSmall() {
    return parts.values().stream().allMatch(part -> part.sent.isEmpty());
  }

  LogicalPlan rowsOf(SparkRemainder.Leaf leaf, List<Attribute> columns) {
    Chunks part = open(leaf);
    int width = columns.size();
    // Spark copies a local relation's rows, so each use of a part counts.
    if (part.sent.isEmpty() && part.rest.size() <= localBytesLeft) {
      localBytesLeft -= part.rest.size();
      return CaseClasses.make(
          LocalRelation.class,
          Trees.seqOf(columns),
          Trees.seqOf(rowsIn(part.rest.toByteArray(), width)));
    }
    part.send();
    List<Broadcast<byte[]>> own = part.sent;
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
    parts.values().forEach(part -> part.sent.forEach(Broadcast::destroy));
  }

  private Chunks open(SparkRemainder.Leaf leaf) {
    Chunks part = parts.get(leaf);
    if (part == null) {
      part = new Chunks();
      // It is listed first, so that closing removes its chunks even if opening fails.
      parts.put(leaf, part);
      RemainderRunner.run(
          leaf.remainder(),
          fragment -> {
            Wire.require(fragment < leaf.inputs().size());
            return inputs.apply(leaf.inputs().get(fragment));
          },
          part::add);
    }
    return part;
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
