package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.table.schema.Schema;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Reads rows of cells under names, any number of times. */
public abstract sealed class TextFile permits GridFile, JsonLinesFile, KeyList {
  private final CsvOptions options;
  private final PrintWriter notices;

  TextFile(CsvOptions options, PrintWriter notices) {
    this.options = options;
    this.notices = notices;
  }

  public static TextFile csv(Path file, CsvOptions options, PrintWriter notices) {
    return new GridFile(file, CsvLines.of(regular(file), options), options, notices);
  }

  public static TextFile sheet(Path file, CsvOptions options, PrintWriter notices) {
    return new GridFile(file, SheetLines.of(regular(file), options), options, notices);
  }

  public static TextFile jsonLines(Path file, CsvOptions options, PrintWriter notices) {
    return new JsonLinesFile(regular(file), options, notices);
  }

  abstract List<String> names();

  /** The caller closes the stream. */
  abstract Stream<Line> records();

  /** Returns true if a point in a number can only be a decimal point. */
  abstract boolean impliesDecimalPoints();

  /** Returns the words that begin a message about a line. */
  String place(long line) {
    return "Line " + line;
  }

  /** Returns the position of a column, and refuses a name that the file does not have. */
  int positionOf(String name) {
    return Schema.indexOf(names(), name);
  }

  /** Returns sentences for the end of a message whose cause may be a wrong header, or nothing. */
  String headerAdvice() {
    return "";
  }

  final CsvOptions options() {
    return options;
  }

  final void notice(String message) {
    notices.println(message);
  }

  private static Path regular(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new InvalidInputException(
          "%s is not a file. Give the path of one, since it is read more than once."
              .formatted(quote(file)));
    }
    return file;
  }
}
