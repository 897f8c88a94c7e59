package io.authcsher.lake.internal.table.parquet;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.table.encoding.Widening;
import io.authcsher.lake.internal.table.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet's columns. It stands apart from its caller, so that a scan without clear columns
 * does not load Parquet.
 */
final class ParquetColumns {
  private ParquetColumns() {}

  static Map<Integer, List<@Nullable Object>> parse(byte[] bytes, Schema schema, List<Integer> ids)
      throws IOException {

    Map<Integer, List<@Nullable Object>> columns = new HashMap<>();
    try (ParquetFileReader file =
        ParquetFileReader.open(
            new MemoryFiles.Input(bytes),
            HadoopReadOptions.builder(new Configuration(false)).build())) {
      MessageType stored = file.getFileMetaData().getSchema();
      MessageType type =
          new MessageType(
              "clear",
              ids.stream().map(id -> stored.getType(schema.column(id).storedName())).toList());
      file.setRequestedSchema(type);
      for (PageReadStore group; (group = file.readNextRowGroup()) != null; ) {
        ColumnReadStoreImpl store =
            new ColumnReadStoreImpl(
                group,
                new DummyRecordConverter(type).getRootConverter(),
                type,
                file.getFileMetaData().getCreatedBy());
        for (int index = 0; index < ids.size(); index++) {
          ValueType current = schema.column(ids.get(index)).type();
          ValueType written = ParquetTypes.storedType(type.getType(index));
          if (!Widening.isLossless(written, current)) {
            throw Format.COMMIT.damaged();
          }
          List<@Nullable Object> values =
              columns.computeIfAbsent(ids.get(index), id -> new ArrayList<>());
          ColumnReader in = store.getColumnReader(type.getColumns().get(index));
          for (long row = 0; row < group.getRowCount(); row++) {
            values.add(
                in.getCurrentDefinitionLevel() == 0
                    ? null
                    : Widening.apply(ParquetTypes.read(in, written), current));
            in.consume();
          }
        }
      }
    }
    return columns;
  }
}
