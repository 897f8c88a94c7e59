package io.authcsher.spark.internal.write;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.producer.Action;
import io.authcsher.lake.internal.producer.Change;
import io.authcsher.lake.internal.producer.Deletion;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.WritePlan;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Epoch;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.spark.internal.read.FileSet;
import io.authcsher.spark.internal.read.RecordCondition;
import io.authcsher.spark.internal.read.TableRef;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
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
import org.jspecify.annotations.Nullable;

/** The driver's part of a write, or of one batch of a stream: one commit of every task's files. */
public final class TableWrite
    implements RequiresDistributionAndOrdering, BatchWrite, StreamingWrite {
  private final TableWriter tables;
  private final WritePlan plan;
  private final TaskWriter.Factory tasks;
  private final String query;
  private final SortOrder[] order;
  private final Consumer<Change> committer;
  private boolean committing;

  /** The committer must delete the new files if it fails. */
  TableWrite(
      TableWriter tables,
      WritePlan plan,
      TaskWriter.Factory tasks,
      String query,
      List<String> sortedBy,
      Consumer<Change> committer) {
    this.tables = tables;
    this.plan = plan;
    this.tasks = tasks;
    this.query = query;
    this.order =
        sortedBy.stream()
            .map(
                name ->
                    Expressions.sort(
                        Expressions.column(Options.join(List.of(name))), SortDirection.ASCENDING))
            .toArray(SortOrder[]::new);
    this.committer = committer;
  }

  /** The new records take the place of those that meet the condition, if there is one. */
  static TableWrite of(
      TableRef table,
      TableWriter tables,
      WritePlan plan,
      StructType given,
      @Nullable RecordCondition replaced,
      String query) {
    boolean unsorted = !query.isEmpty() && plan.action() == Action.OVERWRITE_PARTITIONS;
    return new TableWrite(
        tables,
        plan,
        TaskWriter.Factory.of(table.settings(), plan, given, replaced),
        query,
        unsorted ? plan.schema().names(Column.Role.PARTITION) : List.of(),
        change -> {
          if (replaced == null) {
            tables.commit(plan, change);
          } else {
            tables.commit(
                plan,
                change,
                new Deletion(
                    tables.producer(),
                    plan,
                    new TaskExaminer(table.session(), table.settings(), replaced)));
          }
        });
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
    commit(Change.adding(filesOf(messages)));
  }

  // A query keeps its id across restarts, so the log recognises a batch that is run again.
  @Override
  public void commit(long epoch, WriterCommitMessage[] messages) {
    commit(Change.adding(filesOf(messages)).in(new Epoch(query, epoch)));
  }

  private void commit(Change change) {
    committing = true;
    committer.accept(change);
  }

  // Once a commit has begun, only it knows whether the files are in the table.
  @Override
  public void abort(WriterCommitMessage[] messages) {
    if (!committing) {
      tables.discard(plan.location(), filesOf(messages));
    }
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
