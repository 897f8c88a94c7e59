package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a pass over a file finds: its style of numbers, its totals, and what each column
 * holds.
 *
 * @param totals the lines that are left out
 */
record CsvSurvey(List<ColumnSurvey> columns, long records, Set<Long> totals) {
  /** Holds the file as one style of numbers reads it. */
  private record Reading(List<ColumnSurvey> columns, TotalRows totals) {
    void add(Line line, @Nullable TotalLabel label) {
      @Nullable BigDecimal[] numbers = new BigDecimal[columns.size()];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = columns.get(i).add(line);
      }
      totals.add(line, numbers, label);
    }

    /** Returns the columns of numbers. One that must be text says nothing about the style. */
    List<ColumnSurvey> numeric() {
      return columns.stream()
          .filter(column -> !ValueType.STRING.equals(column.request().expected()))
          .filter(ColumnSurvey::isNumeric)
          .toList();
    }
  }

  private record Pass(CsvSurvey survey, NavigableSet<Long> suspects) {}

  static CsvSurvey of(TextFile file, List<ColumnRequest> requests) {
    Totals totals = file.options().totals();
    Pass first = pass(file, requests, totals.lines());
    Set<Long> found = totals.settle(first.suspects(), file);
    CsvSurvey survey = (found.isEmpty() ? first : pass(file, requests, found)).survey();
    for (ColumnSurvey column : survey.columns()) {
      if (column.uncomputedLine() > 0) {
        throw new InvalidInputException(
            "Line %s has a formula in column %s whose result is not in the file. Open the workbook in a spreadsheet program, and save it."
                .formatted(column.uncomputedLine(), quote(column.request().name())));
      }
    }
    return survey;
  }

  /** Returns the file's records without its totals. The caller closes the stream. */
  Stream<Line> recordsOf(TextFile file) {
    return without(totals, file);
  }

  private static Stream<Line> without(Set<Long> totals, TextFile file) {
    return file.records().filter(line -> !totals.contains(line.number()));
  }

  private static Pass pass(TextFile file, List<ColumnRequest> requests, Set<Long> totals) {
    CsvOptions options = file.options();
    List<Reading> readings = new ArrayList<>();
    for (NumberStyle style :
        options.decimal() != null ? List.of(options.decimal()) : List.of(NumberStyle.values())) {
      Cells cells = new Cells(style, options.dateFormat());
      readings.add(
          new Reading(
              requests.stream().map(request -> new ColumnSurvey(request, cells)).toList(),
              new TotalRows(file.names().size(), requests.size())));
    }
    long records = 0;
    try (Stream<Line> lines = without(totals, file)) {
      for (Iterator<Line> rest = lines.iterator(); rest.hasNext(); records++) {
        Line line = rest.next();
        TotalLabel label = TotalLabel.in(line);
        readings.forEach(reading -> reading.add(line, label));
      }
    }
    Reading point = readings.get(0);
    Reading comma = readings.get(readings.size() - 1);
    boolean usesPoints = readings.size() == 1 || usesPoints(file, point, comma);
    Reading usual = usesPoints ? point : comma;
    Reading other = usesPoints ? comma : point;
    List<ColumnSurvey> columns =
        IntStream.range(0, requests.size())
            .mapToObj(i -> better(usual.columns().get(i), other.columns().get(i)))
            .toList();
    return new Pass(new CsvSurvey(columns, records, totals), usual.totals().lines());
  }

  /**
   * Takes the other style for a column of money that only it can read, since money may have its own
   * country's marks.
   */
  private static ColumnSurvey better(ColumnSurvey usual, ColumnSurvey other) {
    return !usual.isNumeric() && other.isNumeric() && other.currencyLine() > 0 ? other : usual;
  }

  private static boolean usesPoints(TextFile file, Reading point, Reading comma) {
    if (point.numeric().size() != comma.numeric().size()) {
      return point.numeric().size() > comma.numeric().size();
    }
    for (int i = 0; i < point.columns().size(); i++) {
      ColumnSurvey column = point.columns().get(i);
      boolean settled =
          (column.currencyLine() > 0 && !comma.columns().get(i).isNumeric())
              || (file.impliesDecimalPoints() && column.hasUsualMarks());
      if (column.markedLine() > 0 && !settled && point.numeric().contains(column)) {
        String option = file.options().prefix() + "decimal";
        throw new InvalidInputException(
            "The mark in a number on line %s could separate decimals or thousands. Give --option %s=point or --option %s=comma."
                .formatted(column.markedLine(), option, option));
      }
    }
    return true;
  }
}
