package io.authcsher.cli.input.text;

import io.authcsher.cli.input.text.Line.Cell;
import io.authcsher.cli.input.text.Line.Kind;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.ss.usermodel.DateUtil;
import org.apache.poi.ss.util.CellReference;
import org.apache.poi.xssf.model.SharedStrings;
import org.apache.poi.xssf.model.StylesTable;
import org.apache.poi.xssf.usermodel.XSSFCellStyle;
import org.apache.poi.xssf.usermodel.XSSFRichTextString;
import org.jspecify.annotations.Nullable;

/** Turns what a sheet stores into the cells that its reader sees. */
final class SheetCells {
  // Excel keeps 15 digits, and further ones are noise from binary fractions.
  private static final MathContext EXCEL_DIGITS = new MathContext(15);
  private static final Pattern ZEROS = Pattern.compile("0{2,}|0[-0\\\\ ]*[- ][-0\\\\ ]*0");
  private static final Pattern TIME_OF_DAY_OR_DURATION =
      Pattern.compile("(?i)(\\[[^]]*]|[^dy\\[])*+");
  private static final Pattern SIGN =
      Pattern.compile("\\[\\$([^]-]*)[^]]*]|\"([^\"]*)\"|(\\p{Sc})");
  private static final Pattern SUMS = Pattern.compile("(?i)\\b(SUM|SUBTOTAL|AGGREGATE|AVERAGE)\\(");
  private static final Pattern RANGE_IN_ONE_COLUMN =
      Pattern.compile("(?<![!$\\w])\\$?([A-Z]{1,3})\\$?\\d+:\\$?\\1\\$?\\d+");
  private static final Pattern TABLE_TOTAL =
      Pattern.compile("SUBTOTAL\\(\\d+,\\w*\\[[^]\\[@]*]\\)");

  /** Holds a cell as the sheet's XML has it. */
  record Stored(int column, String type, int style, String value, @Nullable String formula) {}

  private final SharedStrings strings;
  private final @Nullable StylesTable styles;
  private final boolean countsFrom1904;
  private final Map<Integer, Function<BigDecimal, Cell>> formats = new HashMap<>();

  SheetCells(SharedStrings strings, @Nullable StylesTable styles, boolean countsFrom1904) {
    this.strings = strings;
    this.styles = styles;
    this.countsFrom1904 = countsFrom1904;
  }

  Cell read(Stored stored) {
    Cell cell = valueOf(stored);
    return stored.formula() != null && sumsItsColumn(stored.formula(), stored.column())
        ? new Cell(cell.text(), Kind.COLUMN_SUM)
        : cell;
  }

  private Cell valueOf(Stored stored) {
    String value = stored.value();
    if (value.isEmpty()) {
      return stored.formula() == null || stored.type().equals("str")
          ? Cell.EMPTY
          : new Cell("", Kind.UNCOMPUTED);
    }
    return switch (stored.type()) {
      case "s" -> Cell.untyped(strings.getItemAt(Integer.parseInt(value)).getString().strip());
      case "b" -> Cell.untyped(Boolean.toString(value.equals("1") || value.equals("true")));
      case "n" ->
          formats.computeIfAbsent(stored.style(), this::formatOf).apply(Values.parseDecimal(value));
      default -> Cell.untyped(new XSSFRichTextString(value).getString().strip());
    };
  }

  /** A format decides whether a number is a date, a code with leading zeros, or money. */
  private Function<BigDecimal, Cell> formatOf(int index) {
    XSSFCellStyle style = styles == null ? null : styles.getStyleAt(index);
    int id = style == null ? 0 : style.getDataFormat();
    String format = Objects.toString(style == null ? null : style.getDataFormatString(), "");
    boolean isTime = DateUtil.isADateFormat(id, format);
    if (isTime && !TIME_OF_DAY_OR_DURATION.matcher(format).matches()) {
      return this::dateOf;
    }
    if (isTime || ZEROS.matcher(format).matches()) {
      DataFormatter shown = new DataFormatter(Locale.US);
      return number ->
          isTime || number.stripTrailingZeros().scale() <= 0
              ? Cell.untyped(shown.formatRawCellContents(number.doubleValue(), id, format))
              : numberOf(number, "");
    }
    String sign = currencyIn(format);
    return number -> numberOf(number, sign);
  }

  private Cell dateOf(BigDecimal days) {
    LocalDateTime time = DateUtil.getLocalDateTime(days.doubleValue(), countsFrom1904);
    if (time == null) {
      return Cell.untyped("#VALUE!");
    }
    return new Cell(
        (time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : time).toString(),
        Kind.DATE);
  }

  private static Cell numberOf(BigDecimal number, String sign) {
    BigDecimal shown = number.scale() > 0 ? number.round(EXCEL_DIGITS) : number;
    return new Cell(sign + shown.stripTrailingZeros().toPlainString(), Kind.NUMBER);
  }

  private static String currencyIn(String format) {
    for (Matcher found = SIGN.matcher(format); found.find(); ) {
      for (int group = 1; group <= found.groupCount(); group++) {
        String sign = Objects.toString(found.group(group), "").strip();
        if (!sign.isEmpty() && Money.parse(sign + "1", NumberStyle.POINT) != null) {
          return Money.currencyOf(sign) == null ? "" : sign;
        }
      }
    }
    return "";
  }

  private static boolean sumsItsColumn(String formula, int column) {
    return SUMS.matcher(formula).find()
        && (TABLE_TOTAL.matcher(formula).matches()
            || RANGE_IN_ONE_COLUMN
                .matcher(formula)
                .results()
                .anyMatch(
                    range -> CellReference.convertColStringToIndex(range.group(1)) == column));
  }
}
