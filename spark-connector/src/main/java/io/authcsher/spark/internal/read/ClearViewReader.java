package io.authcsher.spark.internal.read;

import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.table.RecordReader;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Table;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.jspecify.annotations.Nullable;

/** A task that reads records as their producer does. It can give each record's file too. */
public final class ClearViewReader implements PartitionReader<InternalRow> {

  public record Factory(Settings settings, String table, List<Integer> columns)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      Table parsed = Json.read(table, Table.class);
      RecordReader reader = Kernel.of(settings).recordReader();
      List<Integer> stored =
          columns.stream().filter(id -> id != RecordsViewReader.FILE_ID).toList();
      return new ClearViewReader(
          Iterators.flatten(
              ((FileSet) partition).files().iterator(),
              file ->
                  Iterators.map(
                      reader.read(parsed, List.of(file), stored),
                      record -> rowOf(parsed, file, record))));
    }

    private @Nullable Object[] rowOf(Table parsed, DataFile file, @Nullable Object[] record) {
      @Nullable Object[] row = new Object[columns.size()];
      for (int at = 0, next = 0; at < row.length; at++) {
        int id = columns.get(at);
        row[at] =
            id == RecordsViewReader.FILE_ID
                ? (Object) RecordsViewReader.numberOf(file)
                : SparkTypes.toInternal(record[next++], parsed.schema().column(id).type());
      }
      return row;
    }
  }

  private final Iterator<@Nullable Object[]> rows;
  private @Nullable Object[] values = {};

  private ClearViewReader(Iterator<@Nullable Object[]> rows) {
    this.rows = rows;
  }

  @Override
  public boolean next() {
    if (!rows.hasNext()) {
      return false;
    }
    values = rows.next();
    return true;
  }

  @Override
  public InternalRow get() {
    return new GenericInternalRow(values);
  }

  @Override
  public void close() {}
}
