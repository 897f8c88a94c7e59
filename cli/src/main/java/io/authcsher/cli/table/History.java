package io.authcsher.cli.table;

import io.authcsher.cli.common.FormatOption;
import io.authcsher.cli.common.TableCommand;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.table.log.Versions;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "history", description = "List a table's versions that can be read, newest first.")
public final class History extends TableCommand implements Callable<Integer> {
  @Option(names = "--limit", paramLabel = "N", description = "Default: 50.")
  private int limit = 50;

  @Mixin private final FormatOption format = new FormatOption();

  @Override
  public Integer call() throws IOException {
    Wiring wiring = home.wiring();
    format.output.print(
        out(),
        List.of(
            "version",
            "time",
            "producer",
            "files_added",
            "files_removed",
            "records_added",
            "operation"),
        new Versions(wiring.anyLog(), wiring.locate(table))
            .latest(limit).stream()
                .map(
                    step ->
                        new Object[] {
                          step.version(),
                          step.time(),
                          step.producer(),
                          step.filesAdded(),
                          step.filesRemoved(),
                          step.recordsAdded(),
                          step.action()
                        })
                .toList());
    return 0;
  }
}
