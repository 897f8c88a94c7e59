package io.authcsher.lake.internal.table.parquet;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.table.encoding.Widening;
import io.authcsher.lake.internal.table.schema.Column;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Goes through some columns of a Parquet file in memory. It is apart from its caller, so that a
 * scan without clear columns does not load Parquet.
 */
final class ParquetColumns implements AutoCloseable {
  private final ParquetFileReader file;
  private final List<Column> columns;
  private final MessageType requested;
  private final List<ValueType> written;
  private List<ColumnDecoder> decoders = List.of();
  private long leftInGroup;

  ParquetColumns(byte[] bytes, List<Column> columns) throws IOException {
    this.file =
        ParquetFileReader.open(
            new MemoryFiles.Input(bytes),
            HadoopReadOptions.builder(new Configuration(false)).build());
    this.columns = columns;
    MessageType stored = file.getFileMetaData().getSchema();
    this.requested =
        new MessageType(
            "clear", columns.stream().map(column -> stored.getType(column.storedName())).toList());
    this.written = requested.getFields().stream().map(ParquetTypes::storedType).toList();
    for (int at = 0; at < columns.size(); at++) {
      if (!Widening.isLossless(written.get(at), columns.get(at).type())) {
        throw Format.COMMIT.damaged();
      }
    }
    file.setRequestedSchema(requested);
  }

  /** Returns each column's next values, in the type that it has now. */
  List<ClearValues> next(int count) throws IOException {
    List<ClearValues> values = written.stream().map(type -> new ClearValues(type, count)).toList();
    for (int done = 0; done < count; ) {
      if (leftInGroup == 0) {
        startGroup();
      }
      int end = done + (int) Math.min(count - done, leftInGroup);
      for (int at = 0; at < values.size(); at++) {
        decoders.get(at).decode(values.get(at), done, end);
      }
      leftInGroup -= end - done;
      done = end;
    }
    return IntStream.range(0, values.size())
        .mapToObj(at -> widened(values.get(at), columns.get(at).type()))
        .toList();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void startGroup() throws IOException {
    PageReadStore group = file.readNextRowGroup();
    if (group == null) {
      throw Format.COMMIT.damaged();
    }
    leftInGroup = group.getRowCount();
    decoders =
        IntStream.range(0, written.size())
            .mapToObj(
                at -> new ColumnDecoder(requested.getColumns().get(at), written.get(at), group))
            .toList();
  }

  private static ClearValues widened(ClearValues values, ValueType type) {
    return values.type().equals(type)
        ? values
        : ClearValues.of(
            type,
            values.stream().<@Nullable Object>map(value -> Widening.apply(value, type)).toList());
  }
}
