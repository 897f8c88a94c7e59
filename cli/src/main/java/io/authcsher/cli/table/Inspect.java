package io.authcsher.cli.table;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.Output;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.NumberRange;
import io.authcsher.lake.internal.table.encoding.Policy;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description = "Show a table's columns, bounds and size, all of which a keeper can see too.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Inspect extends Subcommand implements Callable<Integer> {
  enum Style {
    TABLE,
    JSON
  }

  private record Summary(
      String location,
      long version,
      String owner,
      Map<String, Long> producers,
      long records,
      int files,
      boolean batched,
      boolean oneSided,
      @Nullable String index,
      long shareBytes,
      List<ColumnSummary> columns) {}

  private record ColumnSummary(
      String name,
      String type,
      String role,
      @Nullable String bounds,
      @Nullable Boolean nullable,
      @Nullable List<String> categories,
      @Nullable List<String> edges) {}

  @Parameters(paramLabel = "TABLE")
  private String table;

  @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default) or json.")
  private Style format = Style.TABLE;

  @Mixin private final AsOfOption when = new AsOfOption();
  @Mixin private final HomeOption home = new HomeOption();

  @Override
  public Integer call() throws IOException {
    Wiring wiring = home.wiring();
    Snapshot snapshot = wiring.anyLog().read(wiring.locate(table), when.get());
    List<ColumnSummary> columns =
        snapshot.schema().ids().stream().map(id -> summarise(snapshot, id)).toList();
    Integer index = snapshot.schema().index();
    Summary summary =
        new Summary(
            snapshot.location().text(),
            snapshot.head().version(),
            snapshot.head().owner(),
            snapshot.files().stream()
                .collect(
                    Collectors.groupingBy(
                        DataFile::producer,
                        TreeMap::new,
                        Collectors.summingLong(DataFile::records))),
            snapshot.records(),
            snapshot.files().size(),
            snapshot.schema().geometry().isBatched(),
            snapshot.schema().oneSided(),
            index == null ? null : snapshot.schema().column(index).name(),
            snapshot.shareBytes(),
            columns);
    if (format == Style.JSON) {
      out().println(Json.write(summary));
      return 0;
    }
    out()
        .printf(
            "%s, version %s%s%s%n",
            quote(summary.location()),
            summary.version(),
            summary.index() == null ? "" : ", indexed by " + quote(summary.index()),
            summary.oneSided() ? ", one-sided: the keeper can read it" : "");
    out().printf("Owned by %s, with records of %s%n", quote(summary.owner()), summary.producers());
    out()
        .printf(
            "%s records in %s files, %s, with %s bytes of shares and tags%n%n",
            summary.records(),
            summary.files(),
            summary.batched() ? "batched" : "unbatched",
            summary.shareBytes());
    Output.TABLE.print(
        out(),
        List.of("column", "type", "role", "bounds", "nullable", "categories", "edges"),
        columns.stream()
            .map(
                column ->
                    new Object[] {
                      column.name(),
                      column.type(),
                      column.role(),
                      Objects.toString(column.bounds(), ""),
                      Objects.toString(column.nullable(), ""),
                      textOf(column.categories()),
                      textOf(column.edges())
                    })
            .toList());
    return 0;
  }

  private static String textOf(@Nullable List<String> bins) {
    return bins == null ? "" : String.join(", ", bins);
  }

  /** Describes a column over all of its files, since each write may have widened the bounds. */
  private static ColumnSummary summarise(Snapshot snapshot, int id) {
    Column column = snapshot.schema().column(id);
    String role = column.role().name().toLowerCase(Locale.ROOT);
    if (column.encoding() == null) {
      return new ColumnSummary(
          column.name(), column.type().toString(), role, null, null, null, null);
    }
    List<Encoding> encodings = new ArrayList<>(Snapshot.encodingsOf(id, snapshot.files()));
    if (encodings.isEmpty() || column.policy().bounds() == Policy.Bounds.DECLARED) {
      encodings.add(column.encoding());
    }
    Bins bins = column.bins();
    List<String> values =
        bins == null ? null : bins.typed(column.type()).stream().map(Values::toText).toList();
    boolean buckets = bins != null && bins.buckets();
    return new ColumnSummary(
        column.name(),
        column.type().toString(),
        role,
        encodings.stream()
            .map(Encoding::range)
            .reduce(NumberRange::span)
            .orElseThrow()
            .toText(column.type()),
        column.added() || encodings.stream().anyMatch(Encoding::nullable),
        buckets ? null : values,
        buckets ? values : null);
  }
}
