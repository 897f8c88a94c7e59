package io.authcsher.lake.internal.common.codec;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Moments and durations as users type them. */
public final class Times {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6})([smhd])");
  private static final DateTimeFormatter MOMENT =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendOffsetId()
          .optionalEnd()
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Times() {}

  public static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text.strip());
    if (!parts.matches()) {
      throw new InvalidInputException(
          "%s is not a duration. Give a number and s, m, h or d, such as 7d."
              .formatted(quote(text)));
    }
    return Duration.parse((parts.group(2).equals("d") ? "P" : "PT") + parts.group());
  }

  /** Reads a moment, which is in UTC unless it has an offset. */
  public static Instant moment(String text) {
    try {
      return Instant.ofEpochMilli(parse(text, ZoneOffset.UTC).toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      throw new InvalidInputException(
          "%s is not a time. Write it like 2030-01-31, or 2030-01-31T12:00:00Z."
              .formatted(quote(text)));
    }
  }

  /** Reads a moment, or a duration from now. */
  public static Instant deadline(String text, Instant now) {
    return DURATION.matcher(text.strip()).matches() ? now.plus(duration(text)) : moment(text);
  }

  /** Reads a day or a time, which is in that zone unless it has an offset. */
  public static Instant parse(String text, ZoneId zone) {
    TemporalAccessor parts = partsOf(text);
    return parts.isSupported(ChronoField.OFFSET_SECONDS)
        ? OffsetDateTime.from(parts).toInstant()
        : LocalDateTime.from(parts).atZone(zone).toInstant();
  }

  /** Reads a day or a time that has no offset. */
  public static LocalDateTime parseLocal(String text) {
    TemporalAccessor parts = partsOf(text);
    if (parts.isSupported(ChronoField.OFFSET_SECONDS)) {
      throw new DateTimeException("a local time has no offset");
    }
    return LocalDateTime.from(parts);
  }

  private static TemporalAccessor partsOf(String text) {
    return MOMENT.parse(text.strip().replace(' ', 'T'));
  }
}
