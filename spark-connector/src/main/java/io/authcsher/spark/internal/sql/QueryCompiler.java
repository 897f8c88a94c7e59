package io.authcsher.spark.internal.sql;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.codec.Options;
import io.authcsher.lake.internal.codec.Text;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.RemainderCodec;
import io.authcsher.query.split.Disclosure;
import io.authcsher.query.split.Release;
import io.authcsher.query.split.Split;
import io.authcsher.query.split.Splitter;
import io.authcsher.spark.internal.EncryptedColumns;
import io.authcsher.spark.internal.catalyst.ImportedQuery;
import io.authcsher.spark.internal.catalyst.QueryAnswer;
import io.authcsher.spark.internal.exec.SealedFrames;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Takes a query over records through import and split to a sealed frame. It runs no Spark job. */
public final class QueryCompiler {
  private static final int MAX_LINE = 2000;

  private final @Nullable String application;
  private final Release release;

  public QueryCompiler(Map<String, String> given) {
    Options options = new Options(given);
    this.application = options.text("application");
    this.release =
        options.choice("release", List.of("selected", "records")).equals("records")
            ? Release.RECORDS
            : Release.SELECTED;
    // Every query is exact, so either precision is accepted and changes nothing.
    options.choice("precision", List.of("exact", "approximate"));
    options.requireAllRead("application and release");
  }

  /** Returns a query that uses no protected column as it is. */
  public Dataset<Row> compile(Dataset<Row> query) {
    return withSplit(
            query,
            (imported, split) ->
                SealedFrames.of(
                    query.sparkSession(),
                    RemainderCodec.encode(split.remainder()),
                    split.fragments().stream().map(imported::inputOf).toList(),
                    application))
        .orElse(query);
  }

  public String explain(Dataset<Row> query) {
    if (Arrays.stream(query.schema().fields())
        .anyMatch(field -> EncryptedColumns.isEncrypted(field.dataType()))) {
      throw new InvalidInputException(
          "The frame is encrypted already. Give explain a query over a table's records, before it"
              + " is sealed.");
    }
    return withSplit(query, (imported, split) -> split.disclosure())
        .orElse(Disclosure.CLEAR)
        .lines()
        .stream()
        .map(line -> Text.printable(line, MAX_LINE))
        .collect(Collectors.joining("\n"));
  }

  private <T> Optional<T> withSplit(Dataset<Row> query, BiFunction<ImportedQuery, Split, T> use) {
    try {
      return ImportedQuery.of(query)
          .map(
              imported -> use.apply(imported, Splitter.split(imported.query(), release, imported)));
    } catch (Refusal refusal) {
      throw QueryAnswer.forUser(refusal);
    }
  }
}
