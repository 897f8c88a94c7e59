package io.authcsher.lake.internal.table.parquet;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file's clear and partition columns from the first record to the last, once the hash of
 * what is stored has matched the commit's.
 */
public final class ClearReader implements AutoCloseable {
  /** Gives the first bytes stored under a clear file's name, unchecked. */
  public interface Source {
    Optional<byte[]> read(String name, int maxBytes);
  }

  private final Schema schema;
  private final DataFile file;
  private final List<Integer> stored;
  private final List<Integer> constant;
  private final @Nullable ParquetColumns parquet;

  /** Takes the ids of clear and partition columns. It fetches nothing unless it has to. */
  public ClearReader(Source source, Schema schema, DataFile file, List<Integer> ids) {
    this.schema = schema;
    this.file = file;
    this.stored =
        ids.stream()
            .distinct()
            .filter(id -> schema.column(id).role() == Column.Role.CLEAR && file.has(id))
            .toList();
    this.constant = ids.stream().filter(id -> !stored.contains(id)).toList();
    try {
      this.parquet =
          stored.isEmpty()
              ? null
              : new ParquetColumns(
                  checked(source, file), stored.stream().map(schema::column).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns all values of each clear column among those asked for, by column id. */
  public static Map<Integer, List<@Nullable Object>> read(
      Source source, Schema schema, DataFile file, Collection<Integer> wanted) {
    List<Integer> ids = schema.ids(Column.Role.CLEAR).stream().filter(wanted::contains).toList();
    try (ClearReader reader = new ClearReader(source, schema, file, ids)) {
      return new HashMap<>(reader.next(file.records()));
    }
  }

  /** Returns the values of that many more records, by column id. */
  public Map<Integer, ClearValues> next(int count) {
    Map<Integer, ClearValues> values = new HashMap<>();
    for (int id : constant) {
      // A column that was added after the file is NULL in it.
      Column column = schema.column(id);
      Object value = column.role() == Column.Role.CLEAR ? null : file.partitionValue(schema, id);
      values.put(id, ClearValues.repeating(column.type(), value, count));
    }
    try {
      List<ClearValues> decoded = parquet == null ? List.of() : parquet.next(count);
      for (int at = 0; at < stored.size(); at++) {
        values.put(stored.get(at), decoded.get(at));
      }
      return values;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      if (parquet != null) {
        parquet.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] checked(Source source, DataFile file) {
    DataFile.ClearPart expected = requireNonNull(file.clear());
    return source
        .read(file.clearName(), expected.bytes() + 1)
        .filter(found -> Sha256.hex(found).equals(expected.sha256()))
        .orElseThrow(
            () ->
                new IntegrityException(
                    "The table's file %s is missing, or is not the one that its producer signed. Restore it from a backup."
                        .formatted(file.clearName())));
  }
}
