package io.authcsher.cli.table;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.TableCommand;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.TagTrial;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.result.Contents;
import io.authcsher.lake.internal.protocol.result.ResultFile;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "trace",
    description =
        "After a rejection, find whose files fail: check one producer's at a time, and open no"
            + " value.",
    footer = {
      "%nA check that fails is a rejection, but it retires only the tags that it covers.",
      "%nExamples:",
      "  authcsher trace patients",
      "  authcsher trace patients --producer hillside --export out; authcsher open out"
    })
public final class Trace extends TableCommand implements Runnable {
  @Option(
      names = "--application",
      paramLabel = "NAME",
      description = "Who gives the verdict. Default: the only one.")
  private @Nullable String application;

  @Option(
      names = "--producer",
      paramLabel = "NAME",
      description = "Whose files to check. Default: each one's in turn.")
  private @Nullable String producer;

  @Option(names = "--file", paramLabel = "ID", description = "Check only the files with these ids.")
  private List<UUID> ids = new ArrayList<>();

  @Option(
      names = "--by-file",
      description = "Check one file at a time, so that a failure names it.")
  private boolean byFile;

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "NAME",
      description = "The protected columns to check. Default: all.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--export",
      paramLabel = "DIR",
      description =
          "Leave one producer's check there for 'authcsher open', as a consumer that cannot"
              + " decrypt.")
  private @Nullable String export;

  @Override
  public void run() {
    Wiring wiring = home.wiring();
    TableReader reader = wiring.tableReader();
    TagTrial trial = new TagTrial(reader, reader.application(application));
    Snapshot snapshot = reader.log().read(wiring.locate(table));
    List<Integer> columns =
        names.isEmpty()
            ? snapshot.schema().ids(Column.Role.PROTECTED)
            : names.stream().map(snapshot.schema()::idOf).toList();
    Map<String, List<DataFile>> suspects = suspectsIn(snapshot);
    if (suspects.isEmpty() || (export != null && suspects.size() > 1)) {
      throw new InvalidInputException(
          suspects.isEmpty()
              ? "The table has no such files. 'authcsher inspect' names its producers."
              : "An export gets one verdict, so it holds one check. Name a --producer, and leave"
                  + " out --by-file.");
    }
    suspects.forEach(
        (suspect, files) -> {
          try (SignedResult pieces = trial.run(snapshot, files, columns)) {
            if (export != null) {
              new ResultFile(wiring.stores().at(Location.parse(export)), reader.registry())
                  .write(
                      reader.keys().signer(),
                      trial.application(),
                      Contents.of(pieces, reader.registry()));
            } else {
              Opener opener = wiring.opener(trial.application());
              opener.open(opener.rowsOf(opener.verify(pieces)).values());
              err().printf("What the keeper serves of %s matches its tags.%n", suspect);
            }
          }
        });
  }

  private Map<String, List<DataFile>> suspectsIn(Snapshot snapshot) {
    return snapshot.files().stream()
        .filter(file -> producer == null || file.producer().equals(producer))
        .filter(file -> ids.isEmpty() || ids.contains(file.id()))
        .collect(
            Collectors.groupingBy(
                file ->
                    "producer " + quote(file.producer()) + (byFile ? " in file " + file.id() : ""),
                TreeMap::new,
                Collectors.toList()));
  }
}
