package io.authcsher.spark.internal.write;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.kernel.write.Transaction;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.spark.internal.read.FileSet;
import io.authcsher.spark.internal.read.SparkColumns;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.types.StructType;

/** The driver's part of a write, or of one batch of a stream: one commit of every task's files. */
public final class TableWrite
    implements RequiresDistributionAndOrdering, BatchWrite, StreamingWrite {
  private final Transaction transaction;
  private final TaskWriter.Factory tasks;
  private final String query;
  private final SortOrder[] order;

  /** With the flag, Spark sorts each task's records by the table's partition columns. */
  TableWrite(Transaction transaction, StructType given, String query, boolean sortsByPartition) {
    this.transaction = transaction;
    this.tasks =
        new TaskWriter.Factory(transaction.task(), Json.write(SparkColumns.fieldsOf(given)));
    this.query = query;
    List<String> sortedBy =
        sortsByPartition ? transaction.schema().names(Column.Role.PARTITION) : List.of();
    this.order =
        sortedBy.stream()
            .map(
                name ->
                    Expressions.sort(
                        Expressions.column(Options.join(List.of(name))), SortDirection.ASCENDING))
            .toArray(SortOrder[]::new);
  }

  WriteBuilder asBuilder() {
    return new WriteBuilder() {
      @Override
      public Write build() {
        return TableWrite.this;
      }
    };
  }

  @Override
  public Distribution requiredDistribution() {
    return Distributions.unspecified();
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return order.clone();
  }

  @Override
  public BatchWrite toBatch() {
    return this;
  }

  @Override
  public StreamingWrite toStreaming() {
    return this;
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return tasks;
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
    // A continuous stream repeats records after a restart, under epochs that are new.
    if (Boolean.parseBoolean(
        SparkSession.active().sparkContext().getLocalProperty("__is_continuous_processing"))) {
      throw new InvalidInputException(
          "A continuous trigger cannot write exactly once. Use Trigger.ProcessingTime.");
    }
    return tasks;
  }

  // Attempts never share a file, and only one attempt's message is committed.
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    transaction.commit(filesOf(messages));
  }

  // A query keeps its id across restarts, so the log recognises a batch that is run again.
  @Override
  public void commit(long epoch, WriterCommitMessage[] messages) {
    transaction.commit(filesOf(messages), query, epoch);
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    transaction.abort(filesOf(messages));
  }

  @Override
  public void abort(long epoch, WriterCommitMessage[] messages) {
    abort(messages);
  }

  private static List<DataFile> filesOf(WriterCommitMessage[] messages) {
    return Arrays.stream(messages)
        .filter(Objects::nonNull)
        .flatMap(message -> ((FileSet) message).files().stream())
        .toList();
  }
}
