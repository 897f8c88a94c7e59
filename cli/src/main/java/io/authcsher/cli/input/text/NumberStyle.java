package io.authcsher.cli.input.text;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names the decimal mark of a file's numbers. The other mark, or a space, may group thousands. */
public enum NumberStyle {
  POINT('.', ','),
  COMMA(',', '.');

  private static final int MAX_LENGTH = 100;
  private static final String SPACES = " \u00a0\u202f'";

  private static final String LAKHS = "|[1-9]\\d?(,\\d\\d)+,\\d{3}";

  private final char mark;
  private final Pattern number;
  private final Pattern grouping;

  NumberStyle(char mark, char thousands) {
    this.mark = mark;
    this.grouping = Pattern.compile("[" + thousands + SPACES + "]");
    String whole =
        "(\\d+|[1-9]\\d{0,2}(" + grouping + "\\d{3})+" + (thousands == ',' ? LAKHS : "") + ")";
    this.number =
        Pattern.compile(
            "[-+\u2212]?("
                + whole
                + "(["
                + mark
                + "]\\d*)?|["
                + mark
                + "]\\d+)([eE][-+]?\\d{1,3})?");
  }

  /** Returns a number's text as the style with a decimal point writes it. */
  String withPoint(String text) {
    return this == POINT ? text : text.replace('.', ' ').replace(',', '.');
  }

  /** Returns the number, or null if the text is not one in this style. */
  @Nullable BigDecimal parse(String text) {
    if (text.length() > MAX_LENGTH || !number.matcher(text).matches()) {
      return null;
    }
    return new BigDecimal(
        grouping.matcher(text).replaceAll("").replace(mark, '.').replace('\u2212', '-'));
  }
}
