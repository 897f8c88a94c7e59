package io.authcsher.lake.internal.table.encoding;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.ValueType.Kind;
import io.authcsher.lake.internal.common.codec.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Java values of each type, as numbers and as text. */
public final class Values {
  private static final long MICROS = 1_000_000;
  private static final int NANOS_PER_MICRO = 1000;
  private static final int MAX_NUMBER_LENGTH = 400;

  private Values() {}

  /** Booleans count as 0 and 1, dates as days and timestamps as microseconds since 1970. */
  public static long toLong(Object value) {
    if (value instanceof Number number) {
      return number.longValue();
    }
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (value instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());
    }
    Instant time =
        value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
    return BigInteger.valueOf(time.getEpochSecond())
        .multiply(BigInteger.valueOf(MICROS))
        .add(BigInteger.valueOf(time.getNano() / NANOS_PER_MICRO))
        .longValueExact();
  }

  public static Object fromLong(Kind kind, long number) {
    return switch (kind) {
      case BOOLEAN -> number != 0;
      case BYTE -> (byte) number;
      case SHORT -> (short) number;
      case INT -> (int) number;
      case LONG -> number;
      case DATE -> LocalDate.ofEpochDay(number);
      case TIMESTAMP -> Instant.EPOCH.plus(number, ChronoUnit.MICROS);
      case TIMESTAMP_NTZ ->
          LocalDateTime.ofInstant(Instant.EPOCH.plus(number, ChronoUnit.MICROS), ZoneOffset.UTC);
      default -> throw new IllegalArgumentException(kind + " is not a whole number");
    };
  }

  /** Returns the exact value. Floating-point values must be finite. */
  public static BigDecimal toDecimal(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    return value instanceof Double || value instanceof Float
        ? new BigDecimal(((Number) value).doubleValue())
        : BigDecimal.valueOf(toLong(value));
  }

  /**
   * Returns true if the value is of the type's class, and the type can hold it without rounding.
   */
  public static boolean fits(ValueType type, Object value) {
    if (!type.kind().valueClass().isInstance(value)) {
      return false;
    }
    if (value instanceof BigDecimal decimal) {
      BigDecimal shortest = decimal.stripTrailingZeros();
      return shortest.signum() == 0
          || (shortest.scale() <= type.scale()
              && (long) shortest.precision() - shortest.scale() <= type.precision() - type.scale());
    }
    try {
      return !(value instanceof Temporal) || fromLong(type.kind(), toLong(value)).equals(value);
    } catch (ArithmeticException outOfRange) {
      return false;
    }
  }

  public static String toText(Object value) {
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  /** Reads what {@link #toText} wrote. */
  public static Object fromText(ValueType type, String text) {
    return switch (type.kind()) {
      case BOOLEAN -> parseBoolean(text);
      case BYTE -> Byte.valueOf(text);
      case SHORT -> Short.valueOf(text);
      case INT -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case DECIMAL -> parseDecimal(text).setScale(type.scale(), RoundingMode.UNNECESSARY);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> Instant.parse(text);
      case TIMESTAMP_NTZ -> LocalDateTime.parse(text);
      case STRING -> text;
      case BINARY -> Base64.getDecoder().decode(text);
    };
  }

  /**
   * Reads as {@link #fromText} does, but takes a time as people write it, in a zone if it names
   * none.
   */
  public static Object fromUser(ValueType type, String text, ZoneId zone) {
    if (type.kind() != Kind.TIMESTAMP && type.kind() != Kind.TIMESTAMP_NTZ) {
      return fromText(type, text);
    }
    return type.kind() == Kind.TIMESTAMP ? Times.parse(text, zone) : Times.parseLocal(text);
  }

  private static boolean parseBoolean(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("neither true nor false");
    }
    return Boolean.parseBoolean(text);
  }

  /** Refuses lengths and exponents that would make arithmetic on the number slow. */
  public static BigDecimal parseDecimal(String text) {
    if (text.length() <= MAX_NUMBER_LENGTH) {
      BigDecimal number = new BigDecimal(text);
      if (Math.abs((long) number.scale()) <= MAX_NUMBER_LENGTH) {
        return number;
      }
    }
    throw new NumberFormatException("too many digits");
  }

  /** Returns the record, and throws unless it has a value that fits each field. */
  public static @Nullable Object[] checked(List<Field> fields, @Nullable Object[] record) {
    if (record.length != fields.size()) {
      throw new InvalidInputException(
          "A record has %s values for %s fields. Give one for each, with null for NULL."
              .formatted(record.length, fields.size()));
    }
    for (int i = 0; i < record.length; i++) {
      Object value = record[i];
      ValueType type = fields.get(i).type();
      if (value != null && !fits(type, value)) {
        throw new InvalidInputException(
            "Column %s holds a value that is not of its type, %s. Give a %s that fits it."
                .formatted(
                    quote(fields.get(i).name()), type, type.kind().valueClass().getSimpleName()));
      }
    }
    return record;
  }
}
