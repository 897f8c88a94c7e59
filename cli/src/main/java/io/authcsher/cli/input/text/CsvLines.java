package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;

/** Reads the rows of a CSV file. */
record CsvLines(Path file, CsvOptions options, char delimiter) implements Rows {
  // On a tie the comma loses, since it also occurs within numbers.
  private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',');

  /** Finds the delimiter, unless the options give it. */
  static CsvLines of(Path file, CsvOptions options) {
    if (options.delimiter() != null) {
      return new CsvLines(file, options, options.delimiter());
    }
    char best = ',';
    long most = 0;
    for (char delimiter : DELIMITERS) {
      try {
        List<Line> sample = new CsvLines(file, options, delimiter).sample();
        int width = GridFile.usualWidth(sample);
        long even =
            width < 2 ? 0 : sample.stream().filter(line -> line.cells().size() == width).count();
        if (even > most && 2 * even >= sample.size()) {
          best = delimiter;
          most = even;
        }
      } catch (InvalidInputException notThisOne) {
        // If no delimiter can read the file, reading it with a comma reports why.
      }
    }
    return new CsvLines(file, options, best);
  }

  @Override
  public boolean impliesDecimalPoints() {
    return delimiter == ',';
  }

  @Override
  public Stream<Line> read(boolean keepBlank) {
    FileText text = FileText.open(file, options);
    CSVParser parser;
    try {
      parser =
          CSVFormat.DEFAULT
              .builder()
              .setDelimiter(delimiter)
              .setIgnoreSurroundingSpaces(true)
              .setIgnoreEmptyLines(false)
              .get()
              .parse(text);
    } catch (IOException e) {
      throw unreadable(e);
    }
    Iterator<CSVRecord> records = parser.iterator();
    return Rows.untilEmpty(() -> next(text, parser, records))
        .filter(line -> line.number() > options.skip() && (keepBlank || line.width() > 0))
        .onClose(() -> IOUtils.closeQuietly(parser));
  }

  private Optional<Line> next(FileText text, CSVParser parser, Iterator<CSVRecord> records) {
    try {
      text.startLine(parser.getCurrentLineNumber() + 1);
      if (!records.hasNext()) {
        IOUtils.closeQuietly(parser);
        return Optional.empty();
      }
      return Optional.of(
          new Line(
              parser.getCurrentLineNumber(),
              records.next().stream().limit(Line.MAX_CELLS + 1).map(Line.Cell::untyped).toList()));
    } catch (UncheckedIOException e) {
      throw unreadable(requireNonNull(e.getCause()));
    }
  }

  private InvalidInputException unreadable(Throwable cause) {
    return cause instanceof CSVException
        ? new InvalidInputException(
            "Could not read %s: a quotation mark is out of place (%s). Correct that line."
                .formatted(quote(file), cause.getMessage()))
        : FileText.unreadable(file, options, cause);
  }
}
