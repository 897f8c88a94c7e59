package io.authcsher.spark.internal.sql;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.codec.Options;
import io.authcsher.lake.internal.codec.Text;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.RemainderCodec;
import io.authcsher.query.split.Disclosure;
import io.authcsher.query.split.Release;
import io.authcsher.query.split.Split;
import io.authcsher.query.split.Splitter;
import io.authcsher.spark.internal.BlockReads;
import io.authcsher.spark.internal.EncryptedColumns;
import io.authcsher.spark.internal.Origins;
import io.authcsher.spark.internal.Sessions;
import io.authcsher.spark.internal.TableReads;
import io.authcsher.spark.internal.catalyst.ImportedQuery;
import io.authcsher.spark.internal.catalyst.QueryAnswer;
import io.authcsher.spark.internal.exec.CompiledQuery;
import io.authcsher.spark.internal.exec.SealedFrames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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
        Release.valueOf(
            options
                .choice("release", List.of("selected", "groups", "records"))
                .toUpperCase(Locale.ROOT));
    // Every query is exact, so either precision is accepted and changes nothing.
    options.choice("precision", List.of("exact", "approximate"));
    options.requireAllRead("application and release");
  }

  /** Returns a query that uses no protected column as it is. */
  public Dataset<Row> compile(Dataset<Row> query) {
    if (SealedFrames.isSigned(query)) {
      return query;
    }
    if (isEncrypted(query)) {
      return SealedFrames.ofColumnFunctions(BlockReads.under(query), application);
    }
    return sealedQuery(query).orElseGet(() -> Origins.asQuery(granted(query)));
  }

  /**
   * Returns the job that opening a frame runs, since Spark itself cannot read protected records.
   */
  public Dataset<Row> runnable(Dataset<Row> frame) {
    return SealedFrames.isSigned(frame)
        ? frame
        : isEncrypted(frame) ? BlockReads.under(frame) : sealedQuery(frame).orElse(frame);
  }

  private Optional<Dataset<Row>> sealedQuery(Dataset<Row> query) {
    String text = Origins.textOf(query);
    return withSplit(
        query,
        (imported, split) ->
            SealedFrames.of(
                query.sparkSession(),
                new CompiledQuery(
                    text,
                    RemainderCodec.encode(split.remainder()),
                    split.fragments().stream().map(imported::inputOf).toList(),
                    withheld(split).orElse(null)),
                application));
  }

  /** Without a name there is no recipient yet, and open and export check the one that they have. */
  private Dataset<Row> granted(Dataset<Row> clear) {
    if (application != null) {
      Permission permission =
          new Wiring(Sessions.settings(clear.sparkSession())).tableReader().permission(application);
      TableReads.sourcesOf(TableReads.of(clear)).forEach(permission::requireGrants);
    }
    return clear;
  }

  public String explain(Dataset<Row> query) {
    if (isEncrypted(query)) {
      throw new InvalidInputException(
          "The frame is encrypted already. Give explain a query over a table's records, before it"
              + " is sealed.");
    }
    return withSplit(query, (imported, split) -> linesOf(split))
        .orElse(Disclosure.CLEAR.lines())
        .stream()
        .map(line -> Text.printable(line, MAX_LINE))
        .collect(Collectors.joining("\n"));
  }

  private List<String> linesOf(Split split) {
    List<String> lines = new ArrayList<>(split.disclosure().lines());
    withheld(split).ifPresent(refusal -> lines.addAll(List.of("Export:", "  " + refusal)));
    return lines;
  }

  private Optional<String> withheld(Split split) {
    return split.beyond(release).map(excess -> Text.printable(excess.refusal(), MAX_LINE));
  }

  private static boolean isEncrypted(Dataset<Row> frame) {
    return Arrays.stream(frame.schema().fields())
        .anyMatch(field -> EncryptedColumns.isEncrypted(field.dataType()));
  }

  private static <T> Optional<T> withSplit(
      Dataset<Row> query, BiFunction<ImportedQuery, Split, T> use) {
    try {
      return ImportedQuery.of(query)
          .map(imported -> use.apply(imported, Splitter.split(imported.query(), imported)));
    } catch (Refusal refusal) {
      throw QueryAnswer.forUser(refusal);
    }
  }
}
