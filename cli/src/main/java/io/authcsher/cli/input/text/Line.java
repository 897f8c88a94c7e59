package io.authcsher.cli.input.text;

import io.authcsher.lake.InvalidInputException;
import java.util.List;

/**
 * Holds a row of a file.
 *
 * @param number the number of the line on which the row ends
 */
record Line(long number, List<Cell> cells) {
  static final int MAX_CHARACTERS = 2_000_000;
  static final int MAX_CELLS = 16_384;

  /** Names what the file itself says about a cell. */
  enum Kind {
    /** Only the cell's text tells what it is. */
    UNTYPED,
    /** The cell is not a number. */
    STRING,
    /** The cell is a number with a decimal point, whatever the rest of the file uses. */
    NUMBER,
    /** The cell is a date with its year first, whatever pattern the rest of the file has. */
    DATE,
    /** The cell is a formula that adds up other rows of its column. */
    COLUMN_SUM,
    /** The cell is a formula whose result the workbook lacks. */
    UNCOMPUTED
  }

  record Cell(String text, Kind kind) {
    static final Cell EMPTY = untyped("");

    static Cell untyped(String text) {
      return new Cell(text, Kind.UNTYPED);
    }

    boolean isNumber() {
      return kind == Kind.NUMBER || kind == Kind.COLUMN_SUM;
    }

    boolean isBlank() {
      return text.isBlank() && kind != Kind.UNCOMPUTED && kind != Kind.COLUMN_SUM;
    }
  }

  Line {
    if (cells.size() > MAX_CELLS) {
      throw tooLong(number);
    }
  }

  static InvalidInputException tooLong(long number) {
    return new InvalidInputException(
        "Line %s has over 2,000,000 characters or 16,384 cells. Put each record on a line of its own, and close any open quotation mark."
            .formatted(number));
  }

  /** Returns how many cells there are up to the last that is not blank. */
  int width() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isBlank()) {
      width--;
    }
    return width;
  }

  long characters() {
    return cells.stream().mapToLong(cell -> cell.text().length()).sum();
  }

  Cell cell(int column) {
    return column < cells.size() ? cells.get(column) : Cell.EMPTY;
  }

  String text(int column) {
    return cell(column).text();
  }
}
