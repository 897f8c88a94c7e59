package io.authcsher.lake.internal.table.parquet;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Collects the clear columns of one file's records as Parquet. */
public final class ClearWriter {
  private final Schema schema;
  private final List<Integer> ids;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final ParquetWriter<@Nullable Object[]> writer;
  private long valueBytes;

  public ClearWriter(Schema schema) {
    this.schema = schema;
    this.ids = schema.ids(Column.Role.CLEAR);
    try {
      this.writer =
          new Builder(new MemoryFiles.Output(bytes))
              .withConf(new Configuration(false))
              .withCompressionCodec(CompressionCodecName.SNAPPY)
              .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes a whole record, in the schema's order. */
  public void write(@Nullable Object[] record) {
    try {
      writer.write(record);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the size of the values so far, before compression. */
  public long valueBytes() {
    return valueBytes;
  }

  public byte[] finish() {
    try {
      writer.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private final class Builder extends ParquetWriter.Builder<@Nullable Object[], Builder> {
    Builder(OutputFile file) {
      super(file);
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<@Nullable Object[]> getWriteSupport(Configuration configuration) {
      return new Support();
    }
  }

  private final class Support extends WriteSupport<@Nullable Object[]> {
    private @Nullable RecordConsumer consumer;

    @Override
    public WriteContext init(Configuration configuration) {
      return new WriteContext(
          new MessageType(
              "clear", ids.stream().map(id -> ParquetTypes.of(schema.column(id))).toList()),
          Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
      this.consumer = consumer;
    }

    @Override
    public void write(@Nullable Object[] record) {
      RecordConsumer out = requireNonNull(consumer);
      out.startMessage();
      for (int index = 0; index < ids.size(); index++) {
        Column column = schema.column(ids.get(index));
        Object value = record[ids.get(index)];
        if (value != null) {
          out.startField(column.storedName(), index);
          valueBytes += ParquetTypes.write(out, column.type(), value);
          out.endField(column.storedName(), index);
        }
      }
      out.endMessage();
    }
  }
}
