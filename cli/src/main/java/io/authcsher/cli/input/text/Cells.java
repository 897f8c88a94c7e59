package io.authcsher.cli.input.text;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values that a cell's text can stand for. */
record Cells(NumberStyle style, @Nullable DateTimeFormatter dateFormat) {
  private static final Set<String> MISSING = Set.of("", "na", "n/a", "#n/a", "null", "none", "\\n");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(inity)?");
  private static final String TIME =
      "(?:[T ](?<time>\\d{1,2}:\\d\\d[\\d:.]*) ?(?<zone>Z|UTC|[-+][\\d:]+)?)?";
  // A date needs no pattern if it starts with its year, or names its month.
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4})[-/.](\\d{1,2})[-/.](\\d{1,2})" + TIME);
  private static final Pattern YEAR_LAST = Pattern.compile("([\\w ,-]{6,15}\\d{4})" + TIME);
  private static final ZonedDateTime IN_2000 = ZonedDateTime.parse("2000-01-01T00:00Z");
  private static final DateTimeFormatter NAMED_MONTH =
      CsvOptions.formatOf("[d MMMM yyyy][d MMM yyyy][d-MMM-yyyy][MMMM d, yyyy][MMM d, yyyy]");

  /** In a column of text only an empty cell is NULL, since NA is also Namibia. */
  static boolean isMissing(String text) {
    return text.length() <= 4 && MISSING.contains(text.toLowerCase(Locale.ROOT));
  }

  /** Returns the amount of money, and any other value as it is. */
  static Object plain(Object value) {
    return value instanceof Money money ? money.amount() : value;
  }

  /**
   * Returns the reader for one cell. A cell that the file marks as a number has a decimal point.
   */
  Cells of(Line.Cell cell) {
    if (cell.kind() == Line.Kind.DATE) {
      return new Cells(style, null);
    }
    return cell.isNumber() ? new Cells(NumberStyle.POINT, dateFormat) : this;
  }

  /**
   * Returns a BigDecimal, Money, a Double that is not finite, a Boolean, a date or time, or else
   * the text.
   */
  Object read(String text) {
    BigDecimal number = style.parse(text);
    if (number != null) {
      return number;
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Boolean.valueOf(text);
    }
    if (NOT_FINITE.matcher(text).matches()) {
      return Character.toLowerCase(text.charAt(0)) == 'n'
          ? Double.NaN
          : text.charAt(0) == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    Money money = Money.parse(text, style);
    if (money != null) {
      return money;
    }
    try {
      return readTime(text);
    } catch (DateTimeException notATime) {
      return text;
    }
  }

  /** Returns the cell's value, or null if the type cannot hold it exactly. */
  @Nullable Object read(String text, ValueType type) {
    Object value = plain(read(text));
    try {
      Object converted =
          switch (type.kind()) {
            case BYTE ->
                value instanceof BigDecimal number ? (Object) number.byteValueExact() : value;
            case SHORT ->
                value instanceof BigDecimal number ? (Object) number.shortValueExact() : value;
            case INT ->
                value instanceof BigDecimal number ? (Object) number.intValueExact() : value;
            case LONG ->
                value instanceof BigDecimal number ? (Object) number.longValueExact() : value;
            case FLOAT -> value instanceof Number number ? (Object) number.floatValue() : value;
            case DOUBLE -> value instanceof Number number ? (Object) number.doubleValue() : value;
            // Only its type tells that 20200102 is a date.
            case DATE -> value instanceof BigDecimal ? readTime(text) : value;
            case TIMESTAMP_NTZ -> value instanceof LocalDate date ? date.atStartOfDay() : value;
            case BINARY -> Values.fromText(type, text);
            default -> value;
          };
      boolean overflows =
          value instanceof BigDecimal
              && converted instanceof Number number
              && Double.isInfinite(number.doubleValue());
      return Values.fits(type, converted) && !overflows ? converted : null;
    } catch (ArithmeticException | DateTimeException | IllegalArgumentException doesNotFit) {
      return null;
    }
  }

  private Object readTime(String text) {
    Matcher parts = YEAR_FIRST.matcher(text);
    boolean yearFirst = parts.matches();
    if (dateFormat != null
        && fits(dateFormat, text)
        && (!yearFirst || dateFormat.format(IN_2000).startsWith("2000"))) {
      return dateFormat.parseBest(text, Instant::from, LocalDateTime::from, LocalDate::from);
    }
    if (yearFirst) {
      return withTime(
          LocalDate.of(
              Integer.parseInt(parts.group(1)),
              Integer.parseInt(parts.group(2)),
              Integer.parseInt(parts.group(3))),
          parts);
    }
    return parts.usePattern(YEAR_LAST).matches()
        ? withTime(LocalDate.parse(parts.group(1), NAMED_MONTH), parts)
        : text;
  }

  private static boolean fits(DateTimeFormatter pattern, String text) {
    ParsePosition end = new ParsePosition(0);
    return pattern.parseUnresolved(text, end) != null && end.getIndex() == text.length();
  }

  private static Object withTime(LocalDate date, Matcher parts) {
    String clock = parts.group("time");
    if (clock == null) {
      return date;
    }
    LocalDateTime time = date.atTime(LocalTime.parse(clock.charAt(1) == ':' ? "0" + clock : clock));
    String zone = parts.group("zone");
    return zone == null ? time : time.atZone(ZoneId.of(zone)).toInstant();
  }
}
