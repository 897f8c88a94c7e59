package io.authcsher.spark.internal.write;

import io.authcsher.dataflow.internal.server.Outcome;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.producer.Examiner;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Table;
import io.authcsher.spark.internal.read.FilePruner;
import io.authcsher.spark.internal.read.RecordCondition;
import io.authcsher.spark.internal.session.Sessions;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;

/** Tests files against a condition, and rewrites them, in Spark's executors. */
public record TaskExaminer(SparkSession session, Settings settings, RecordCondition condition)
    implements Examiner {
  private static final Outcome NO_MATCH = new Outcome(0, List.of());

  /** Returns the examiners of a condition in SQL, for each schema that a table has had. */
  public static Function<Schema, Examiner> of(SparkSession session, String where) {
    Settings settings = Sessions.settings(session);
    return schema ->
        new TaskExaminer(
            session, settings, RecordCondition.of(session, schema, functions.expr(where)));
  }

  @Override
  public List<Outcome> examine(Table table, List<DataFile> files, boolean rewrites) {
    List<DataFile> candidates =
        new FilePruner(table.schema(), table.schema().ids()).prune(files, condition.predicates());
    Map<UUID, Outcome> outcomes = new HashMap<>();
    if (!candidates.isEmpty()) {
      Task task = new Task(settings, condition, Json.write(table), rewrites);
      JavaRDD<String> items =
          Sessions.spread(session, candidates.stream().map(Json::write).toList());
      Iterator<String> found = Sessions.run(() -> items.mapPartitions(task).collect()).iterator();
      candidates.forEach(file -> outcomes.put(file.id(), Json.read(found.next(), Outcome.class)));
    }
    return files.stream().map(file -> outcomes.getOrDefault(file.id(), NO_MATCH)).toList();
  }

  private record Task(Settings settings, RecordCondition condition, String table, boolean rewrites)
      implements FlatMapFunction<Iterator<String>, String> {
    @Override
    public Iterator<String> call(Iterator<String> files) {
      Table parsed = Json.read(table, Table.class);
      return new Examiner.Here(
              Kernel.of(settings).producer(),
              condition.toFilter(parsed.schema()),
              condition.inClear(parsed.schema()).toFilter(parsed.schema()))
              .examine(
                  parsed,
                  Iterators.stream(files).map(file -> Json.read(file, DataFile.class)).toList(),
                  rewrites)
              .stream()
              .map(Json::write)
              .iterator();
    }
  }
}
