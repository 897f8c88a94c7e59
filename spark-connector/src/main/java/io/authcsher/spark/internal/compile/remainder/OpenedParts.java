package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;

import io.authcsher.lake.internal.application.VerifiedResult;
import io.authcsher.query.plan.Relation;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Gives Spark the opened rows of a query's leaves, and opens each once. What exceeds a few
 * megabytes goes to the block manager, which keeps on disk what does not fit in memory. Closing
 * removes it.
 */
final class OpenedParts implements AutoCloseable {
  private static final int CHUNK_BYTES = 4 << 20;

  private final Supplier<SparkSession> spark;
  private final List<VerifiedResult.Input> listings;
  private final IntFunction<Iterator<@Nullable Object[]>> inputs;
  private final Map<Relation.Opened, Chunks> parts = new HashMap<>();
  private final long chunkBytes;
  private long localBytesLeft;

  /** The rows of one leaf: those that the block manager has, and then the rest. */
  private final class Chunks {
    private final List<Broadcast<byte[]>> sent = new ArrayList<>();
    private final List<UnsafeRow> rest = new ArrayList<>();
    private long bytes;

    void add(UnsafeRow row) {
      rest.add(row);
      bytes += Long.BYTES + row.getSizeInBytes();
      if (bytes >= chunkBytes) {
        send();
      }
    }

    void send() {
      if (!rest.isEmpty()) {
        ByteBuffer chunk = ByteBuffer.allocate(Math.toIntExact(bytes));
        rest.forEach(row -> chunk.putLong(row.getSizeInBytes()).put(row.getBytes()));
        sent.add(context().broadcast(chunk.array()));
        rest.clear();
        bytes = 0;
      }
    }
  }

  /**
   * Takes a way to open each of the query's inputs.
   *
   * @param spark is asked only for rows that go to the block manager
   * @param inDriver true to keep all rows local, however many there are
   */
  OpenedParts(
      Supplier<SparkSession> spark,
      List<VerifiedResult.Input> listings,
      IntFunction<Iterator<@Nullable Object[]>> inputs,
      boolean inDriver) {
    this.spark = spark;
    this.listings = listings;
    this.inputs = inputs;
    this.chunkBytes = inDriver ? Long.MAX_VALUE : CHUNK_BYTES;
    this.localBytesLeft = chunkBytes;
  }

  /** Returns true if all leaves so far are local relations. */
  boolean areSmall() {
    return parts.values().stream().allMatch(part -> part.sent.isEmpty());
  }

  LogicalPlan rowsOf(Relation.Opened leaf, List<Attribute> columns) {
    Chunks part = open(leaf);
    int width = columns.size();
    // Spark copies a local relation's rows, so each use of a leaf counts.
    if (part.sent.isEmpty() && part.bytes <= localBytesLeft) {
      localBytesLeft -= part.bytes;
      return LocalSteps.relationOf(columns, part.rest);
    }
    part.send();
    List<Broadcast<byte[]>> own = part.sent;
    LogicalPlan rows =
        frameOf(
                spark.get(),
                context()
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

  private JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(spark.get().sparkContext());
  }

  private Chunks open(Relation.Opened leaf) {
    Chunks known = parts.get(leaf);
    if (known != null) {
      return known;
    }
    Chunks part = new Chunks();
    // It is listed first, so that closing removes its chunks even if opening fails.
    parts.put(leaf, part);
    List<BoundReference> columns =
        leaf.columns().stream()
            .map(
                column ->
                    new BoundReference(column.id(), CatalystTypes.toSpark(column.type()), true))
            .toList();
    UnsafeProjection compact =
        (UnsafeProjection)
            Trees.call(
                InterpretedUnsafeProjection$.MODULE$, "createProjection", Trees.seqOf(columns));
    new LeafRows(leaf, listings)
        .read(inputs.apply(leaf.fragment()), row -> part.add(compact.apply(row).copy()));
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
