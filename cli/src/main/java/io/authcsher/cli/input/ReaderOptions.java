package io.authcsher.cli.input;

import io.authcsher.cli.input.text.CsvOptions;
import io.authcsher.cli.input.text.TextFile;
import io.authcsher.lake.InvalidInputException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Holds what the user says about how a file is to be read. */
public class ReaderOptions {
  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description = {
        "A reader option: type.COLUMN; csv. before header, delimiter, decimal, dateFormat,"
            + " encoding, skip or totals; xlsx. before sheet, header, decimal, dateFormat, skip or"
            + " totals; json. before dateFormat, encoding or totals; or parquet. before one of"
            + " Spark's.",
        "Where a table is written, also a write option, such as bounds.tip=0..500 or"
            + " partitionBy=vendor."
      })
  public Map<String, String> options = new LinkedHashMap<>();

  @Option(
      names = "--input-format",
      paramLabel = "FORMAT",
      description = "csv, xlsx, json (JSON Lines) or parquet. Default: by the file's name.")
  private @Nullable InputFormat format;

  public InputFormat formatOf(Path file) {
    return format != null ? format : InputFormat.byName(file);
  }

  public TextFile open(Path file, PrintWriter notices) {
    return switch (formatOf(file)) {
      case CSV -> TextFile.csv(file, CsvOptions.parse(readerOptions(file)), notices);
      case JSON -> TextFile.jsonLines(file, CsvOptions.forJson(readerOptions(file)), notices);
      case XLSX -> TextFile.sheet(file, CsvOptions.forSheet(readerOptions(file)), notices);
      case PARQUET ->
          throw new InvalidInputException(
              "This command takes CSV, Excel or JSON Lines. Store Parquet with 'authcsher put'.");
    };
  }

  Map<String, String> readerOptions(Path file) {
    return options;
  }
}
