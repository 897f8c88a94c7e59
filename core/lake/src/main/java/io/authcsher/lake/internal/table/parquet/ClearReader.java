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
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a file's clear columns, once their hash has matched the commit's. */
public final class ClearReader {
  /** The first bytes stored under a clear file's name, unchecked. */
  public interface Source {
    Optional<byte[]> read(String name, int maxBytes);
  }

  private ClearReader() {}

  /** Returns the values of each clear column among those asked for, by column id. */
  public static Map<Integer, List<@Nullable Object>> read(
      Source source, Schema schema, DataFile file, Collection<Integer> wanted) {
    List<Integer> ids = schema.ids(Column.Role.CLEAR).stream().filter(wanted::contains).toList();
    Map<Integer, List<@Nullable Object>> columns = new HashMap<>();
    ids.forEach(id -> columns.put(id, Collections.nCopies(file.records(), null)));
    List<Integer> stored = ids.stream().filter(file::has).toList();
    if (stored.isEmpty()) {
      return columns;
    }
    DataFile.ClearPart expected = requireNonNull(file.clear());
    byte[] bytes =
        source
            .read(file.clearName(), expected.bytes() + 1)
            .filter(found -> Sha256.hex(found).equals(expected.sha256()))
            .orElseThrow(
                () ->
                    new IntegrityException(
                        "The table's file %s is missing, or is not the one that its producer signed. Restore it from a backup."
                            .formatted(file.clearName())));
    try {
      columns.putAll(ParquetColumns.parse(bytes, schema, stored));
      return columns;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
