package io.authcsher.lake.internal.kernel.write;

import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.kernel.scan.Condition;
import io.authcsher.lake.internal.producer.upkeep.Examiner;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Tests files against a condition, and rewrites them, in an engine's tasks. */
record SpreadExaminer(Settings settings, Condition condition, Workers workers) implements Examiner {
  private static final Outcome NO_MATCH = new Outcome(0, List.of());

  @Override
  public List<Outcome> examine(Table table, List<DataFile> files, boolean rewrites) {
    List<DataFile> candidates = condition.candidates(table.schema(), files);
    Map<UUID, Outcome> outcomes = new HashMap<>();
    if (!candidates.isEmpty()) {
      Iterator<String> found =
          workers
              .map(
                  new Task(settings, condition, Json.write(table), rewrites),
                  candidates.stream().map(Json::write).toList())
              .iterator();
      candidates.forEach(file -> outcomes.put(file.id(), Json.read(found.next(), Outcome.class)));
    }
    return files.stream().map(file -> outcomes.getOrDefault(file.id(), NO_MATCH)).toList();
  }

  private record Task(Settings settings, Condition condition, String table, boolean rewrites)
      implements Workers.Task {
    @Override
    public Iterator<String> run(Iterator<String> files) {
      Table parsed = Json.read(table, Table.class);
      Examiner here =
          new Examiner.Here(
              new Wiring(settings).tableWriter(),
              condition.toFilter(parsed.schema()),
              condition.toClearFilter(parsed.schema()));
      List<DataFile> own =
          Iterators.stream(files).map(file -> Json.read(file, DataFile.class)).toList();
      return here.examine(parsed, own, rewrites).stream().map(Json::write).iterator();
    }
  }
}
