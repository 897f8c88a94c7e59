package io.authcsher.cli.input.text;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the rows of a CSV file or a sheet, header included, any number of times. */
interface Rows {
  int SAMPLE_ROWS = 100;

  /** The caller closes the stream. Blank rows are kept only on request. */
  Stream<Line> read(boolean keepBlank);

  /** Returns true if a point in a number can only be a decimal point. */
  boolean impliesDecimalPoints();

  /** Returns the first rows that are not blank, and fewer of them if they are very long. */
  default List<Line> sample() {
    List<Line> sample = new ArrayList<>();
    long characters = 0;
    long cells = 0;
    try (Stream<Line> rows = read(false)) {
      Iterator<Line> rest = rows.iterator();
      while (sample.size() < SAMPLE_ROWS
          && characters < 4L * Line.MAX_CHARACTERS
          && cells < 16L * Line.MAX_CELLS
          && rest.hasNext()) {
        Line line = rest.next();
        sample.add(line);
        characters += line.characters();
        cells += line.cells().size();
      }
    }
    return sample;
  }

  static <T> Stream<T> untilEmpty(Supplier<Optional<T>> next) {
    return Stream.generate(next).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
  }
}
