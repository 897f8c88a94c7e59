package io.authcsher.cli.input.text;

import io.authcsher.lake.ValueType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.regex.Pattern;

/**
 * Records how a column writes its values. It proves in constant memory that most columns have one
 * spelling for each value, so that only the others need a {@link KeyCheck}.
 */
final class Spellings {
  private static final Pattern PLAIN = Pattern.compile("(?!-0(\\.0+)?$)-?(0|[1-9]\\d*)(\\.\\d+)?");
  private static final Pattern CODE = Pattern.compile("-?0\\d[\\d.,]*|\\+\\d+|\\d+[eE]\\d+");
  private static final Pattern GROUPED =
      Pattern.compile("-?[1-9]\\d{0,2}([,'\\h]\\d{3})+(\\.\\d+)?");

  private int fewestDecimals = Integer.MAX_VALUE;
  private int paddedTo;
  private boolean irregular;
  private long codeLine;

  /** Takes a cell's text with a point as its decimal mark, and what it was read as. */
  void add(String text, Object value, long line) {
    if (value instanceof BigDecimal number && PLAIN.matcher(text).matches()) {
      fewestDecimals = Math.min(fewestDecimals, number.scale());
      paddedTo = isPadded(text, number) ? Math.max(paddedTo, number.scale()) : paddedTo;
    } else if (value instanceof Number || value instanceof Money) {
      irregular = true;
      boolean code =
          value instanceof Money money ? money.couldBeCode() : CODE.matcher(text).matches();
      codeLine = codeLine == 0 && code ? line : codeLine;
    } else if (!isTime(value)) {
      irregular |= !text.equals(value.toString());
    }
  }

  /** Returns the first line with a code such as 007 or 12E3, or 0. */
  long codeLine() {
    return codeLine;
  }

  /** Returns false if cells with different text are sure to have different values in that type. */
  boolean mayRepeatValues(ValueType type) {
    return irregular || paddedTo > fewestDecimals || type.isFloatingPoint();
  }

  /** Returns false if no cell is {@linkplain #isForeignTo foreign to} that type. */
  boolean mayBeForeignTo(ValueType stored) {
    return irregular || paddedTo > stored.scale();
  }

  /** Returns true if a column of that type is unlikely to have had a value spelled that way. */
  static boolean isForeignTo(ValueType stored, String text, Object value) {
    return value instanceof BigDecimal number
        && !stored.isFloatingPoint()
        && (PLAIN.matcher(text).matches()
            ? isPadded(text, number) && number.scale() > stored.scale()
            : !GROUPED.matcher(text).matches());
  }

  /**
   * Times are left out of the checks, since none is a code and one instant has a spelling in each
   * zone.
   */
  static boolean isTime(Object value) {
    return value instanceof LocalDateTime || value instanceof Instant;
  }

  private static boolean isPadded(String text, BigDecimal number) {
    return number.scale() > 0 && text.endsWith("0");
  }
}
