package io.authcsher.spark.internal.write;

import io.authcsher.lake.Field;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.producer.RecordWriter;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.WritePlan;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.read.FileSet;
import io.authcsher.spark.internal.read.RecordCondition;
import io.authcsher.spark.internal.read.SparkColumns;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One attempt of a writing task. It reads its keys from the home folder itself. */
final class TaskWriter implements DataWriter<InternalRow> {

  /** Records must meet the condition of those that they replace. */
  record Factory(Settings settings, String plan, String fields, @Nullable RecordCondition replaced)
      implements DataWriterFactory, StreamingDataWriterFactory {
    static Factory of(
        Settings settings, WritePlan plan, StructType given, @Nullable RecordCondition replaced) {
      return new Factory(
          settings, Json.write(plan), Json.write(SparkColumns.fieldsOf(given)), replaced);
    }

    @Override
    public DataWriter<InternalRow> createWriter(int partition, long task, long epoch) {
      return createWriter(partition, task);
    }

    @Override
    public DataWriter<InternalRow> createWriter(int partition, long task) {
      WritePlan parsed = Json.read(plan, WritePlan.class);
      return new TaskWriter(
          Kernel.of(settings).producer(),
          parsed,
          List.of(Json.read(fields, Field[].class)),
          replaced == null ? RecordFilter.ALL : replaced.toFilter(parsed.schema()));
    }
  }

  private final TableWriter tables;
  private final Location table;
  private final List<Field> fields;
  private final RecordWriter writer;

  private TaskWriter(
      TableWriter tables, WritePlan plan, List<Field> fields, RecordFilter required) {
    this.tables = tables;
    this.table = plan.location();
    this.fields = fields;
    this.writer = tables.newWriter(plan, required);
  }

  @Override
  public void write(InternalRow row) {
    writer.write(SparkTypes.valuesOf(row, fields));
  }

  @Override
  public WriterCommitMessage commit() {
    return FileSet.of(writer.finish());
  }

  @Override
  public void abort() {
    tables.discard(table, writer.stored());
  }

  @Override
  public void close() {}
}
