package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.ValueType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Gives each surveyed column its type, or says what the user must settle. */
record ColumnTypes(TextFile file, CsvSurvey survey) {
  private static final Set<Kind> EXACT_NUMBERS =
      Set.of(Kind.BYTE, Kind.SHORT, Kind.INT, Kind.LONG, Kind.DECIMAL);
  private static final Set<Kind> TIMES = Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ);

  List<ValueType> choose() {
    List<ValueType> types = new ArrayList<>();
    Map<Integer, KeyCheck> checks = new TreeMap<>();
    for (ColumnSurvey column : survey.columns()) {
      ValueType type = withOneCurrency(column, typeOf(column));
      if (needsKeyCheck(column, type)) {
        checks.put(types.size(), new KeyCheck(column, type));
      }
      types.add(type);
    }
    if (!checks.isEmpty()) {
      try (Stream<Line> records = survey.recordsOf(file)) {
        KeyCheck.run(List.copyOf(checks.values()), records);
      }
    }
    checks.forEach(
        (at, check) -> types.set(at, keepingKeys(survey.columns().get(at), types.get(at), check)));
    return types;
  }

  private ValueType typeOf(ColumnSurvey column) {
    ColumnRequest request = column.request();
    ValueType expected = request.expected();
    if (expected == null) {
      requireUniform(column);
      return column.isEmpty() && request.stored() != null
          ? request.stored().field().type()
          : column.type(request.isKey());
    }
    ValueType type = column.misfitLine() == 0 ? expected : widened(column, expected);
    if (request.isKey()
        && request.declared() == null
        && type.isNumeric()
        && column.spellings().codeLine() > 0) {
      throw mergesKeys(request, type, column.spellings().codeLine());
    }
    return type;
  }

  /** Returns a type for cells that the table's type cannot hold, which the table can widen to. */
  private ValueType widened(ColumnSurvey column, ValueType expected) {
    boolean declared = column.request().declared() != null;
    if (!declared && column.isNumeric()) {
      if (expected.kind() == Kind.FLOAT) {
        return ValueType.DOUBLE;
      }
      if (EXACT_NUMBERS.contains(expected.kind()) && !column.type(false).isFloatingPoint()) {
        return column.typeBeside(expected);
      }
    }
    if (TIMES.contains(expected.kind())) {
      requireClearDates(column);
    }
    if (declared && file.options().types().isEmpty()) {
      // The command has chosen the type, so the user cannot choose another.
      throw new InvalidInputException(
          "%s has a value in column %s that is not a number, or has too many digits. Correct it."
              .formatted(file.place(column.misfitLine()), quote(column.request().name())));
    }
    throw new InvalidInputException(
        "%s has a value in column %s that its type, %s, cannot hold exactly. Correct it, or %s."
            .formatted(
                file.place(column.misfitLine()),
                quote(column.request().name()),
                expected,
                declared ? "choose another type" : "store the file as a new table"));
  }

  private ValueType withOneCurrency(ColumnSurvey column, ValueType type) {
    if (column.otherCurrencyLine() == 0 || !type.isNumeric()) {
      return type;
    }
    String problem =
        "Column %s has one currency on line %s and another on line %s"
            .formatted(
                quote(column.request().name()), column.currencyLine(), column.otherCurrencyLine());
    if (!column.request().isKey() || column.request().expected() != null) {
      throw new InvalidInputException(
          problem
              + ", which cannot be added up. Convert them, or move the currency to a column of its"
              + " own.");
    }
    file.notice(problem + ", so it is read as text.");
    return ValueType.STRING;
  }

  private static boolean needsKeyCheck(ColumnSurvey column, ValueType type) {
    ColumnRequest request = column.request();
    ValueType stored = request.expected();
    return request.isKey()
        && request.declared() == null
        && type.isNumeric()
        && (column.spellings().mayRepeatValues(type)
            || (stored != null && column.spellings().mayBeForeignTo(stored)));
  }

  private ValueType keepingKeys(ColumnSurvey column, ValueType type, KeyCheck check) {
    ColumnRequest request = column.request();
    long line = check.mergingLine();
    if (request.stored() != null && request.expected() != null) {
      line = line > 0 ? line : check.mergingLine(request.stored());
      if (line > 0) {
        throw mergesKeys(request, type, line);
      }
    } else if (line > 0) {
      file.notice(
          "Line %s spells an earlier value of column %s in another way, so the column is read as text. If they are one value, give --option %s."
              .formatted(line, quote(request.name()), declaration(request, type)));
      return ValueType.STRING;
    }
    return type;
  }

  private InvalidInputException mergesKeys(ColumnRequest request, ValueType type, long line) {
    return new InvalidInputException(
        "%s has a key in column %s that the type %s would merge with another spelling of its value. If they are one value, give --option %s. If they are different codes, store the table anew with --option %s."
            .formatted(
                file.place(line),
                quote(request.name()),
                type,
                declaration(request, type),
                declaration(request, ValueType.STRING)));
  }

  private static String declaration(ColumnRequest request, ValueType type) {
    return quote("type." + request.name() + "=" + type);
  }

  private void requireClearDates(ColumnSurvey column) {
    ColumnRequest request = column.request();
    if (column.unclearDateLine() > 0 && !(file instanceof KeyList)) {
      throw new InvalidInputException(
          "Line %s has a date in column %s whose order or century is unclear, or that does not fit the pattern. Give its pattern, such as --option %sdateFormat=d/M/yyyy or M/d/yyyy, which take one digit or two.%s"
              .formatted(
                  column.unclearDateLine(),
                  quote(request.name()),
                  file.options().prefix(),
                  request.isKey() && request.expected() == null
                      ? " To keep the column as text, give --option %s."
                          .formatted(declaration(request, ValueType.STRING))
                      : ""));
    }
  }

  private void requireUniform(ColumnSurvey column) {
    String name = quote(column.request().name());
    boolean isKey = column.request().isKey();
    requireClearDates(column);
    if (column.isMixed() && !isKey) {
      throw new InvalidInputException(
          "Column %s has %s. Correct or empty the odd cells, or name the column in --drop, or in --clear if the command has that option.%s"
              .formatted(
                  name, column.describe(), column.startsWithText() ? file.headerAdvice() : ""));
    }
    if (column.isMixed()) {
      file.notice("Column %s has %s, so it is read as text.".formatted(name, column.describe()));
    }
  }
}
