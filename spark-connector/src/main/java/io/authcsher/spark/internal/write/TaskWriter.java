package io.authcsher.spark.internal.write;

import io.authcsher.lake.Field;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.kernel.write.WriteTask;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.read.FileSet;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;

/** One attempt of a writing task. */
record TaskWriter(WriteTask.Attempt attempt, List<Field> fields)
    implements DataWriter<InternalRow> {
  /** The fields of Spark's rows travel as JSON. */
  record Factory(WriteTask task, String fields)
      implements DataWriterFactory, StreamingDataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partition, long id, long epoch) {
      return createWriter(partition, id);
    }

    @Override
    public DataWriter<InternalRow> createWriter(int partition, long id) {
      return new TaskWriter(task.start(), List.of(Json.read(fields, Field[].class)));
    }
  }

  @Override
  public void write(InternalRow row) {
    attempt.write(SparkTypes.valuesOf(row, fields));
  }

  @Override
  public WriterCommitMessage commit() {
    return FileSet.of(attempt.finish());
  }

  @Override
  public void abort() {
    attempt.abort();
  }

  @Override
  public void close() {}
}
