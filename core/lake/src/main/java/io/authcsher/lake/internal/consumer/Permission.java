package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.encoding.Encoding;
import io.authcsher.lake.internal.format.Column;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.format.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Decides whether an application may have some columns of some files. */
public record Permission(Registry registry, String application) {
  /** Returns false if {@link #admit} would refuse. */
  public boolean allows(Snapshot snapshot, List<DataFile> files, List<Integer> columns) {
    return denials(snapshot, files, columns).isEmpty()
        && files.stream().map(DataFile::tags).noneMatch(registry.retirements().retiredFor(application));
  }

  /** Returns each protected column's encodings, once the grants and the tags allow the read. */
  public Columns admit(Snapshot snapshot, List<DataFile> files, List<Integer> columns) {
    requireGrants(snapshot, files, columns);
    registry.retirements().requireInUse(application, files.stream().map(DataFile::tags).toList());
    Map<Integer, Set<Encoding>> encodings = new TreeMap<>();
    for (int id : columns) {
      Encoding usual = snapshot.schema().column(id).encoding();
      if (usual != null) {
        Set<Encoding> stored =
            files.stream()
                .filter(file -> file.has(id))
                .map(file -> file.encoding(id))
                .collect(Collectors.toSet());
        encodings.put(id, stored.isEmpty() ? Set.of(usual) : stored);
      }
    }
    return new Columns(encodings);
  }

  /** Leaving out a producer's records would give a partial answer, so the whole read is denied. */
  public void requireGrants(Snapshot snapshot, List<DataFile> files, List<Integer> columns) {
    List<String> denials = denials(snapshot, files, columns);
    if (!denials.isEmpty()) {
      throw new DeniedException(String.join("\n", denials));
    }
  }

  private List<String> denials(Snapshot snapshot, List<DataFile> files, List<Integer> columns) {
    Map<String, Integer> widths = new TreeMap<>(Map.of(snapshot.head().owner(), 0));
    files.forEach(file -> widths.merge(file.producer(), file.columns(), Math::max));
    List<Integer> wanted =
        snapshot.schema().ids(Column.Role.PROTECTED).stream().filter(columns::contains).toList();
    List<String> denials = new ArrayList<>();
    widths.forEach(
        (producer, width) -> {
          try {
            registry
                .access()
                .requireColumns(
                    application,
                    producer,
                    snapshot.head().location(),
                    wanted.stream()
                        .filter(id -> id < width)
                        .map(id -> snapshot.schema().column(id).name())
                        .toList());
          } catch (DeniedException e) {
            denials.add(String.valueOf(e.getMessage()));
          }
        });
    return denials;
  }
}
