package io.authcsher.lake.internal.kernel.scan;

import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One scan of a table.
 *
 * @param files those that its filters leave
 * @param columns the ids of the columns that it gives
 */
public record TableRead(Snapshot table, List<DataFile> files, List<Integer> columns) {
  /** Returns one source for each version of a table, with all that any of the reads needs. */
  public static List<Origin.Source> sourcesOf(List<TableRead> reads) {
    Map<Head, List<TableRead>> byVersion =
        reads.stream()
            .collect(
                Collectors.groupingBy(
                    read -> read.table().head(), LinkedHashMap::new, Collectors.toList()));
    List<Origin.Source> sources = new ArrayList<>();
    byVersion.forEach(
        (head, ofVersion) -> {
          Map<String, List<String>> producers = new HashMap<>();
          for (TableRead read : ofVersion) {
            Permission.sourceOf(read.table(), read.files(), read.columns())
                .producers()
                .forEach(
                    (producer, columns) ->
                        producers.merge(
                            producer,
                            columns,
                            (a, b) -> Stream.concat(a.stream(), b.stream()).distinct().toList()));
          }
          sources.add(new Origin.Source(head.location(), head.version(), producers));
        });
    return sources;
  }
}
