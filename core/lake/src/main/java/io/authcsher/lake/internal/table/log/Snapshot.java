package io.authcsher.lake.internal.table.log;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table as of one acknowledged commit, with the number of each stream's last batch and the latest
 * checkpoint.
 */
public record Snapshot(
    Location location,
    Head head,
    Schema schema,
    List<DataFile> files,
    Map<String, Long> epochs,
    @Nullable Checkpoint checkpoint) {
  public UUID tableId() {
    return head.tableId();
  }

  public Table table() {
    return new Table(location, tableId(), schema);
  }

  public List<DataFile> filesOf(String producer) {
    return files.stream().filter(file -> file.producer().equals(producer)).toList();
  }

  public long records() {
    return files.stream().mapToLong(DataFile::records).sum();
  }

  public long shareBytes() {
    return files.stream().mapToLong(file -> file.layout(tableId(), schema).bytes()).sum();
  }

  /**
   * Returns the fit that holds all that those files, and the schema, allow of a protected column.
   */
  public Fit fitOf(int id, List<DataFile> among) {
    Column column = schema.column(id);
    Fit fit = column.fitLike(requireNonNull(column.encoding()));
    for (Encoding stored : encodingsOf(id, among)) {
      // A record that a change leaves alone must keep the places that it has.
      fit = stored.scale() > fit.encoding().scale() ? fit.unrounded() : fit;
      // Floats of very different sizes stay apart in their files.
      fit = fit.canSpan(stored) ? fit.spanning(stored) : fit;
    }
    return fit;
  }

  /** Returns true if the log shows that a clear column has no value. */
  public boolean hasOnlyNulls(int id) {
    return files.stream()
        .allMatch(file -> file.range(schema, id).filter(range -> range.min() == null).isPresent());
  }

  /** Returns each encoding that a protected column has in those files once. */
  public static List<Encoding> encodingsOf(int id, List<DataFile> files) {
    return files.stream()
        .filter(file -> file.has(id))
        .map(file -> file.encoding(id))
        .distinct()
        .toList();
  }
}
