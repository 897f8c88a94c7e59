package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Options;
import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the user said about a file. Whatever is null is taken from the file.
 *
 * @param prefix what the names of the format's options start with
 * @param types the declared types, by the names of their columns
 */
public record CsvOptions(
    String prefix,
    @Nullable Boolean header,
    @Nullable Character delimiter,
    @Nullable NumberStyle decimal,
    @Nullable DateTimeFormatter dateFormat,
    Charset encoding,
    int skip,
    @Nullable String sheet,
    Totals totals,
    Map<String, ValueType> types) {
  /** Takes only options with the prefix csv or type. */
  public static CsvOptions parse(Map<String, String> own) {
    return parse("csv.", own);
  }

  /** Takes only options with the prefix json or type. */
  public static CsvOptions forJson(Map<String, String> own) {
    return parse("json.", own);
  }

  /** Takes only options with the prefix xlsx or type. */
  public static CsvOptions forSheet(Map<String, String> own) {
    return parse("xlsx.", own);
  }

  static CsvOptions forKeys() {
    return forJson(Map.of("json.totals", "keep"));
  }

  private static CsvOptions parse(String prefix, Map<String, String> own) {
    List<String> names =
        Objects.requireNonNull(KnownInputOptions.BY_PREFIX.get(prefix)).stream()
            .map(prefix::concat)
            .toList();
    Options others = new Options(own);
    names.forEach(others::text);
    own.keySet().stream().filter(DeclaredTypes::owns).forEach(others::text);
    others.requireAllRead(String.join(", ", names) + " and type.COLUMN");

    Options options = new Options(own);
    return new CsvOptions(
        prefix,
        options.flag(prefix + "header"),
        convert(options, prefix + "delimiter", "one character, or tab", CsvOptions::delimiterOf),
        names.contains(prefix + "decimal")
            ? convert(
                options,
                prefix + "decimal",
                "point or comma",
                text -> NumberStyle.valueOf(text.toUpperCase(Locale.ROOT)))
            : NumberStyle.POINT,
        dateFormatIn(options, prefix + "dateFormat"),
        encodingIn(options, prefix + "encoding"),
        Math.max(0, Objects.requireNonNullElse(options.integer(prefix + "skip"), 0)),
        options.text(prefix + "sheet"),
        Objects.requireNonNullElse(
            convert(options, prefix + "totals", "skip, keep, or numbers of lines", Totals::parse),
            Totals.ASK),
        DeclaredTypes.in(own));
  }

  private static @Nullable DateTimeFormatter dateFormatIn(Options options, String name) {
    return convert(
        options, name, "a pattern such as dd/MM/yyyy or 'M/d/yyyy H:mm'", CsvOptions::formatOf);
  }

  private static Charset encodingIn(Options options, String name) {
    return Objects.requireNonNullElse(
        convert(options, name, "an encoding such as windows-1252 or UTF-16", Charset::forName),
        UTF_8);
  }

  private static Character delimiterOf(String text) {
    if (!text.equals("tab") && (text.length() != 1 || "\"\r\n".contains(text))) {
      throw new IllegalArgumentException();
    }
    return text.equals("tab") ? '\t' : text.charAt(0);
  }

  // Returns a strict format, so that 31 February is an error. The letter y then needs an era.
  static DateTimeFormatter formatOf(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  private static <T> @Nullable T convert(
      Options options, String name, String expected, Function<String, T> converter) {
    String text = options.text(name);
    try {
      return text == null ? null : converter.apply(text);
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException("The option %s must be %s.".formatted(quote(name), expected));
    }
  }
}
