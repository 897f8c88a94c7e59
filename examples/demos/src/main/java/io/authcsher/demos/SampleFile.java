package io.authcsher.demos;

import io.authcsher.cli.input.InputOptions;
import io.authcsher.cli.input.text.CsvRecords;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** The file of samples that an example takes in place of generated ones. */
final class SampleFile {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description =
          "A CSV file with decimal features and a text column of two classes, such as wdbc.csv."
              + " Default: generated data.")
  private @Nullable Path file;

  /** Returns nothing if the user gave no file. */
  Optional<Samples> read(InputOptions input, PrintWriter notes) {
    return Optional.ofNullable(file)
        .map(given -> input.open(given, notes))
        .map(text -> CsvRecords.of(text, input.drop, input.mayBeText(), List.of(), true))
        .map(Samples::of);
  }
}
