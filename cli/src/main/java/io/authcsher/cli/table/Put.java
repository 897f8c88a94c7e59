package io.authcsher.cli.table;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.ProgressBar;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.cli.input.InputFormat;
import io.authcsher.cli.input.InputOptions;
import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.cli.input.text.StoredColumn;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.WriteMode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "put",
    description =
        "Store a CSV, Excel, JSON Lines or Parquet file as a table. Every column is protected"
            + " unless it is named.",
    footer = {
      "%nExamples:",
      "  authcsher put trips.csv trips --clear vendor,day --drop notes",
      "  authcsher put visits.jsonl visits --option categories.illness=flu,cold",
      "  authcsher put more.csv trips --append --option csv.dateFormat=dd/MM/yyyy"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Put extends Subcommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "FILE")
  private Path file;

  @Parameters(index = "1", paramLabel = "TABLE", description = HomeOption.LOCATION)
  private String table;

  @Option(names = "--append", description = "Add to the table if it exists.")
  private boolean append;

  @Option(names = "--overwrite", description = "Replace the table if it exists.")
  private boolean overwrite;

  @Mixin private final InputOptions input = new InputOptions();
  @Mixin private final HomeOption home = new HomeOption();

  @Override
  public Integer call() throws IOException {
    if (append && overwrite) {
      throw new InvalidInputException("Give --append or --overwrite, not both.");
    }
    List<StoredColumn> stored = append ? StoredColumns.of(home.wiring(), table) : List.of();
    WriteMode mode =
        append ? WriteMode.APPEND : overwrite ? WriteMode.OVERWRITE : WriteMode.ERROR_IF_EXISTS;
    long count;
    try (ProgressBar progress = new ProgressBar(err(), "Storing")) {
      count =
          input.formatOf(file) == InputFormat.PARQUET
              ? storeParquet(stored, progress)
              : storeText(stored, mode, progress);
    }
    err().printf("Stored %s records in %s.%n", count, quote(table));
    return 0;
  }

  private long storeText(List<StoredColumn> stored, WriteMode mode, ProgressBar progress) {
    Producer producer = home.open().producer();
    CsvRecords records =
        CsvRecords.of(input.open(file, err()), input.drop, input.mayBeText(), stored, false);
    producer.write(
        table,
        records.fields(),
        mode,
        writeOptions(records.changesTypes()),
        progress.over(records, records.count()));
    return records.count();
  }

  private long storeParquet(List<StoredColumn> stored, ProgressBar progress) throws IOException {
    try (SparkSession spark = LocalSession.start(home.settings())) {
      progress.following(spark);
      Dataset<Row> data = input.readParquet(spark, file, stored);
      data.write()
          .format("authcsher")
          .options(writeOptions(!stored.isEmpty()))
          .mode(append ? "append" : overwrite ? "overwrite" : "error")
          .save(table);
      return data.count();
    }
  }

  private Map<String, String> writeOptions(boolean widenTypes) {
    Map<String, String> options = input.writeOptions(file, List.of());
    if (widenTypes) {
      options.putIfAbsent("widenTypes", "true");
    }
    return options;
  }
}
