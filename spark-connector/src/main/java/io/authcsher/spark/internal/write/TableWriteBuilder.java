package io.authcsher.spark.internal.write;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.table.log.Action;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.sources.InsertableRelation;
import org.jspecify.annotations.Nullable;

/** Builds an INSERT of any kind, or a batch of a stream. */
public final class TableWriteBuilder
    implements SupportsOverwriteV2, SupportsDynamicOverwrite, V1Write {
  public static final Set<TableCapability> CAPABILITIES =
      Set.of(
          TableCapability.V1_BATCH_WRITE,
          TableCapability.TRUNCATE,
          TableCapability.OVERWRITE_BY_FILTER,
          TableCapability.OVERWRITE_DYNAMIC);

  private final FrameWriter writer;
  private final LogicalWriteInfo info;
  private final StreamSink sink;
  private final @Nullable Long readVersion;
  private java.util.function.@Nullable Consumer<Dataset<Row>> overwrite;

  /** The version is that which the write has read of the table, if it has read any. */
  public TableWriteBuilder(
      FrameWriter writer, LogicalWriteInfo info, StreamSink sink, @Nullable Long readVersion) {
    this.readVersion = readVersion;
    this.writer = writer;
    this.info = info;
    this.sink = sink;
  }

  @Override
  public WriteBuilder truncate() {
    overwrite = writer::overwrite;
    return this;
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    writer.requireNoCondition();
    Column condition = Predicates.allOf(predicates);
    overwrite = data -> writer.replace(data, condition);
    return this;
  }

  /**
   * The records cannot be read ahead here, since Spark never gives a source the whole frame for
   * this kind of write.
   */
  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    return writer.start(writer.target(), info, Action.OVERWRITE_PARTITIONS).asBuilder();
  }

  @Override
  public Write build() {
    return this;
  }

  @Override
  public InsertableRelation toInsertableRelation() {
    java.util.function.Consumer<Dataset<Row>> step = overwrite != null ? overwrite : this::append;
    return (data, unused) -> step.accept(data);
  }

  @Override
  public StreamingWrite toStreaming() {
    if (overwrite != null) {
      throw new InvalidInputException(
          "A stream can only append to a table. Use the output mode append.");
    }
    return sink.nextBatch(writer, info);
  }

  private void append(Dataset<Row> data) {
    if (readVersion == null) {
      writer.write(data, WriteMode.APPEND);
    } else {
      writer.merge(data, readVersion);
    }
  }
}
