package io.authcsher.cli.input.text;

import io.authcsher.lake.ValueType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Records what one column's cells have been, under one style of numbers. */
final class ColumnSurvey {
  private static final int LONG_DIGITS = 18;
  private static final Set<String> CURRENCIES_WITH_POINTS = Set.of("USD", "GBP", "JPY", "INR");

  private static final Pattern OTHER_DATE =
      Pattern.compile(
          "\\d{1,2}([-/.]\\d{1,2}[-/.]|[- ]\\p{L}{3,9}[- ])\\d{2}(\\d{2})?([ T]\\d{1,2}:.*)?");

  private final ColumnRequest request;
  private final Cells cells;
  private final Spellings spellings = new Spellings();
  private final Map<Class<?>, Long> firstLines = new LinkedHashMap<>();
  private int wholeDigits;
  private int scale;
  private boolean exceedsLong;
  private boolean notFinite;
  private boolean hasTimes;
  private boolean hasWords;
  private @Nullable String currency;
  private long currencyLine;
  private long otherCurrencyLine;
  private long markedLine;
  private long dateLine;
  private long misfitLine;
  private long uncomputedLine;

  ColumnSurvey(ColumnRequest request, Cells cells) {
    this.request = request;
    this.cells = cells;
  }

  /** Takes in the line's cell, and returns its number if it has one. */
  @Nullable BigDecimal add(Line row) {
    Line.Cell cell = row.cell(request.position());
    String text = cell.text().strip();
    long line = row.number();
    uncomputedLine = first(uncomputedLine, cell.kind() == Line.Kind.UNCOMPUTED, line);
    if (Cells.isMissing(text)) {
      return null;
    }
    Cells reader = cells.of(cell);
    Object read = reader.read(text);
    ValueType expected = request.expected();
    boolean staysText =
        cell.kind() == Line.Kind.STRING && expected == null && !(read instanceof Temporal);
    Object value = staysText ? text : Cells.plain(read);
    if (expected != null && misfitLine == 0 && !fits(reader, text, value, expected)) {
      misfitLine = line;
    }
    if (request.isKey()) {
      Object spelled = cell.isNumber() ? value : read;
      spellings.add(read instanceof Number ? reader.style().withPoint(text) : text, spelled, line);
    }
    if (read instanceof Money money && money.currency() != null) {
      currencyLine = first(currencyLine, true, line);
      currency = currency == null ? money.currency() : currency;
      otherCurrencyLine = first(otherCurrencyLine, !money.currency().equals(currency), line);
    }
    addKind(text, value, line);
    if (!(value instanceof BigDecimal number)) {
      return null;
    }
    wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
    scale = Math.max(scale, number.scale());
    exceedsLong |= wholeDigits > LONG_DIGITS && number.toBigInteger().bitLength() >= Long.SIZE;
    boolean marked = !cell.isNumber() && (text.indexOf('.') >= 0 || text.indexOf(',') >= 0);
    markedLine = first(markedLine, marked, line);
    return number;
  }

  /** A float rounds a number only if the user declared it. */
  private boolean fits(Cells reader, String text, Object value, ValueType type) {
    Object converted = type.equals(ValueType.STRING) ? text : reader.read(text, type);
    return (converted instanceof Float rounded
            && value instanceof BigDecimal number
            && request.declared() == null)
        ? new BigDecimal(rounded.toString()).compareTo(number) == 0
        : converted != null;
  }

  private void addKind(String text, Object value, long line) {
    boolean otherDate = value instanceof String && OTHER_DATE.matcher(text).matches();
    dateLine = first(dateLine, otherDate, line);
    hasWords |= value instanceof String && !otherDate;
    firstLines.putIfAbsent(
        value instanceof Number
            ? Number.class
            : value instanceof LocalDate ? LocalDateTime.class : value.getClass(),
        line);
    notFinite |= value instanceof Double;
    hasTimes |= value instanceof LocalDateTime;
  }

  private static long first(long known, boolean found, long line) {
    return known == 0 && found ? line : known;
  }

  ColumnRequest request() {
    return request;
  }

  Cells cells() {
    return cells;
  }

  Spellings spellings() {
    return spellings;
  }

  /** Returns the first line whose cell the expected type cannot hold, or 0. */
  long misfitLine() {
    return misfitLine;
  }

  /** Returns the first line with a formula that has no result, or 0. */
  long uncomputedLine() {
    return uncomputedLine;
  }

  /** Returns the first line with a currency, or 0. */
  long currencyLine() {
    return currencyLine;
  }

  /** Returns the first line with a second currency, or 0. */
  long otherCurrencyLine() {
    return otherCurrencyLine;
  }

  /**
   * Returns true if the marks are the usual ones. In a file with commas between its cells, 1.234
   * and $1,234 are clear, while 1,234 and $1.234 are ambiguous.
   */
  boolean hasUsualMarks() {
    boolean grouped = scale == 0;
    return currency == null ? !grouped : grouped && CURRENCIES_WITH_POINTS.contains(currency);
  }

  boolean isEmpty() {
    return firstLines.isEmpty();
  }

  boolean isNumeric() {
    return firstLines.keySet().equals(Set.of(Number.class));
  }

  /**
   * Returns the first line with a date whose order or century is unclear. Returns 0 if there is
   * none, or if the column has other text.
   */
  long unclearDateLine() {
    return hasWords ? 0 : dateLine;
  }

  boolean startsWithText() {
    return firstLines.keySet().stream().limit(1).anyMatch(String.class::equals);
  }

  boolean isMixed() {
    return firstLines.size() > 1;
  }

  /** Returns the first line whose number has a point or a comma, or 0. */
  long markedLine() {
    return markedLine;
  }

  /** Returns words such as "a number on line 2 and text on line 9". It never quotes a cell. */
  String describe() {
    Map<Class<?>, String> kinds =
        Map.of(
            Number.class,
            "a number",
            Boolean.class,
            "true or false",
            LocalDateTime.class,
            "a date",
            Instant.class,
            "a time with a zone",
            String.class,
            "text");
    return firstLines.entrySet().stream()
        .map(first -> kinds.get(first.getKey()) + " on line " + first.getValue())
        .collect(Collectors.joining(" and "));
  }

  /**
   * Numbers are integers or decimals where they fit. A clear column of codes like 007 stays text.
   */
  ValueType type(boolean clear) {
    if (isMixed()
        || firstLines.containsKey(String.class)
        || (clear
            && (spellings.codeLine() > 0
                || isEmpty()
                || (!notFinite && wholeDigits > ValueType.MAX_PRECISION)))) {
      return ValueType.STRING;
    }
    if (firstLines.containsKey(Boolean.class)) {
      return ValueType.BOOLEAN;
    }
    if (firstLines.containsKey(Instant.class)) {
      return ValueType.of(ValueType.Kind.TIMESTAMP);
    }
    if (firstLines.containsKey(LocalDateTime.class)) {
      return ValueType.of(hasTimes ? ValueType.Kind.TIMESTAMP_NTZ : ValueType.Kind.DATE);
    }
    if (notFinite || wholeDigits + scale > ValueType.MAX_PRECISION) {
      return ValueType.DOUBLE;
    }
    return scale == 0 && !exceedsLong
        ? ValueType.LONG
        : ValueType.decimal(
            wholeDigits + scale <= LONG_DIGITS ? LONG_DIGITS : ValueType.MAX_PRECISION, scale);
  }

  /** Returns a type for these numbers that asks for no more whole digits than the stored has. */
  ValueType typeBeside(ValueType stored) {
    int storedDigits =
        stored.equals(ValueType.LONG) ? LONG_DIGITS : stored.precision() - stored.scale();
    return scale > 0 && wholeDigits <= storedDigits
        ? ValueType.decimal(wholeDigits + scale, scale)
        : type(false);
  }
}
