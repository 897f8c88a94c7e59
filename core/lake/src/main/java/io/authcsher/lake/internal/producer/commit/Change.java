package io.authcsher.lake.internal.producer.commit;

import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.Epoch;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes what one commit does to a table's files. */
public record Change(
    List<DataFile> added,
    List<UUID> removed,
    @Nullable Epoch epoch,
    Commit.@Nullable Vacuum vacuum) {
  public static final Change NONE = adding(List.of());

  public static Change adding(List<DataFile> files) {
    return replacing(List.of(), files);
  }

  public static Change replacing(List<DataFile> old, List<DataFile> files) {
    return new Change(files, old.stream().map(DataFile::id).toList(), null, null);
  }

  public Change in(Epoch batch) {
    return new Change(added, removed, batch, vacuum);
  }

  public Change and(Change other) {
    return new Change(
        Stream.concat(added.stream(), other.added.stream()).toList(),
        Stream.concat(removed.stream(), other.removed.stream()).toList(),
        epoch,
        other.vacuum);
  }
}
