package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a CSV file or a sheet whose header and first record have been found. */
final class GridFile extends TextFile {
  private final Rows rows;
  private final List<String> names;
  private final long linesBeforeRecords;

  GridFile(Path file, Rows rows, CsvOptions options, PrintWriter notices) {
    super(options, notices);
    this.rows = rows;
    List<Line> sample = rows.sample();
    if (sample.isEmpty()) {
      throw new InvalidInputException(
          "%s is empty. Give a file with a header or records.".formatted(quote(file)));
    }
    int width = usualWidth(sample);
    List<Line> table = sample.stream().dropWhile(line -> isTitle(line, sample)).toList();
    Line first = table.get(0);
    boolean header = options.header() != null ? options.header() : isHeader(table);
    if (header && table.size() < sample.size()) {
      notice(
          "Line %s is the header, and the lines above it are left out.".formatted(first.number()));
    } else if (!header && options.header() == null) {
      notice("The file has no header, so its columns are named c1 to c%s.".formatted(width));
    }
    int named =
        Math.max(
            first.width(),
            table.stream()
                .mapToInt(Line::width)
                .filter(cells -> cells <= first.cells().size())
                .max()
                .orElse(0));
    this.names =
        IntStream.range(0, header ? named : width)
            .mapToObj(
                i -> header && !first.text(i).isBlank() ? first.text(i).strip() : "c" + (i + 1))
            .toList();
    this.linesBeforeRecords = header ? first.number() : 0;
  }

  @Override
  List<String> names() {
    return names;
  }

  @Override
  boolean impliesDecimalPoints() {
    return rows.impliesDecimalPoints();
  }

  /** With one column, a blank line is a NULL. */
  @Override
  Stream<Line> records() {
    return rows.read(names.size() == 1)
        .filter(line -> line.number() > linesBeforeRecords)
        .map(this::checked);
  }

  @Override
  int positionOf(String name) {
    try {
      return super.positionOf(name);
    } catch (InvalidInputException absent) {
      boolean below =
          rows.sample().stream()
              .flatMap(line -> line.cells().stream())
              .anyMatch(cell -> cell.text().strip().equalsIgnoreCase(name));
      throw below ? new InvalidInputException(absent.getMessage() + headerAdvice()) : absent;
    }
  }

  @Override
  String headerAdvice() {
    return linesBeforeRecords == 0
        ? ""
        : " Line %s was taken for the header. If the header is further down, give --option %sskip=LINES."
            .formatted(linesBeforeRecords, options().prefix());
  }

  static int usualWidth(List<Line> sample) {
    return sample.stream()
        .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  private Line checked(Line line) {
    if (line.cells().size() < names.size() || line.width() > names.size()) {
      throw new InvalidInputException(
          "Line %s has %s cells, and the table has %s columns. Correct or remove that line, or give --option %sskip=LINES for lines above the header."
              .formatted(line.number(), line.cells().size(), names.size(), options().prefix()));
    }
    return line;
  }

  /** A title is one cell of text, above a header that has several. */
  private boolean isTitle(Line line, List<Line> sample) {
    return line.width() == 1
        && sample.stream()
            .filter(below -> below.width() > 1)
            .findFirst()
            .filter(header -> valuesOf(header).allMatch(String.class::isInstance))
            .isPresent();
  }

  private boolean isHeader(List<Line> table) {
    Line first = table.get(0);
    if (valuesOf(first).allMatch(String.class::isInstance)) {
      return true;
    }
    for (int column = 0; column < first.width(); column++) {
      int position = column;
      if (isText(first.text(column))
          && table.stream().skip(1).anyMatch(line -> !Cells.isMissing(line.text(position)))
          && table.stream().skip(1).noneMatch(line -> isText(line.text(position)))) {
        return true;
      }
    }
    // Years and dates are common headings, and fractions are not.
    if (valuesOf(first)
        .anyMatch(value -> Cells.plain(value) instanceof BigDecimal number && number.scale() > 0)) {
      return false;
    }
    String option = options().prefix() + "header";
    throw new InvalidInputException(
        "Line %s could be a header or a record. Give --option %s=true or --option %s=false."
            .formatted(first.number(), option, option));
  }

  private boolean isText(String cell) {
    return !Cells.isMissing(cell) && valueOf(cell) instanceof String;
  }

  private Stream<Object> valuesOf(Line line) {
    return line.cells().stream().map(cell -> valueOf(cell.text()));
  }

  private Object valueOf(String cell) {
    return Arrays.stream(NumberStyle.values())
        .map(style -> new Cells(style, options().dateFormat()).read(cell.strip()))
        .filter(value -> !(value instanceof String))
        .filter(value -> !(value instanceof Money money && money.couldBeCode()))
        .findFirst()
        .orElse(cell);
  }
}
