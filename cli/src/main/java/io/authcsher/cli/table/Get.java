package io.authcsher.cli.table;

import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.Output;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.table.RecordReader;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "get",
    description = "Print a producer's own records, after checking all their tags.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Get extends Subcommand implements Callable<Integer> {
  @Parameters(paramLabel = "TABLE")
  private String table;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "csv (the default), json or table.")
  private Output format = Output.CSV;

  @Option(
      names = "--as-keeper",
      description = "Read a one-sided table with the keeper's keys, which cannot check tags.")
  private boolean asKeeper;

  @Mixin private final AsOfOption when = new AsOfOption();
  @Mixin private final HomeOption home = new HomeOption();

  @Override
  public Integer call() throws IOException {
    Wiring wiring = home.wiring();
    Snapshot snapshot = wiring.anyLog().read(wiring.locate(table), when.get());
    RecordReader reader = asKeeper ? wiring.oneSidedReader() : wiring.recordReader();
    Iterable<@Nullable Object[]> records = () -> reader.read(snapshot);
    records.forEach(
        // A damaged table prints no rows, since a pipe would take a part for the whole.
        checked -> {});
    long others = snapshot.records() - reader.ownPart(snapshot).records();
    if (others > 0) {
      err()
          .printf(
              "These are this producer's records. The table has %s more, of other producers.%n",
              others);
    }
    format.print(out(), snapshot.schema().names(), records);
    return 0;
  }
}
