package io.authcsher.lake.internal.text;

import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Other people's text, made safe to show. */
public final class Text {
  private static final int MAX_QUOTED = 200;
  private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Text() {}

  public static String quote(Object name) {
    return "'" + printable(name.toString(), MAX_QUOTED) + "'";
  }

  public static String quoteAll(Collection<?> names) {
    return names.stream().map(Text::quote).collect(Collectors.joining(", "));
  }

  /** Returns text that cannot start a new line of a log or drive a terminal. */
  public static String printable(String text, int maxLength) {
    String start = text.length() > maxLength ? text.substring(0, maxLength) + "..." : text;
    return INVISIBLE.matcher(start).replaceAll("?");
  }
}
