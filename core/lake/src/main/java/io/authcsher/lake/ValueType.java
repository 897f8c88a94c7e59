package io.authcsher.lake;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;

/** The type of a column. Precision and scale are zero except for decimals. */
public record ValueType(Kind kind, int precision, int scale) {
  public static final int MAX_PRECISION = 38;

  public static final ValueType BOOLEAN = of(Kind.BOOLEAN);
  public static final ValueType INT = of(Kind.INT);
  public static final ValueType LONG = of(Kind.LONG);
  public static final ValueType DOUBLE = of(Kind.DOUBLE);
  public static final ValueType STRING = of(Kind.STRING);

  /** Each kind, with the Java class of its values. */
  public enum Kind {
    BOOLEAN(Boolean.class),
    BYTE(Byte.class),
    SHORT(Short.class),
    INT(Integer.class),
    LONG(Long.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    DECIMAL(BigDecimal.class),
    DATE(LocalDate.class),
    TIMESTAMP(Instant.class),
    TIMESTAMP_NTZ(LocalDateTime.class),
    STRING(String.class),
    BINARY(byte[].class);

    private final Class<?> valueClass;

    Kind(Class<?> valueClass) {
      this.valueClass = valueClass;
    }

    public Class<?> valueClass() {
      return valueClass;
    }
  }

  public ValueType {
    requireNonNull(kind);
    boolean valid =
        kind == Kind.DECIMAL
            ? precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision
            : precision == 0 && scale == 0;
    if (!valid) {
      throw new InvalidInputException(
          "Only a decimal has a precision, from 1 to 38, and a scale, from 0 to its precision.");
    }
  }

  public static ValueType of(Kind kind) {
    return new ValueType(kind, 0, 0);
  }

  public static ValueType decimal(int precision, int scale) {
    return new ValueType(Kind.DECIMAL, precision, scale);
  }

  /**
   * Returns true for all but text and bytes, since booleans, dates and times are protected as
   * numbers.
   */
  public boolean isNumeric() {
    return kind != Kind.STRING && kind != Kind.BINARY;
  }

  public boolean isFloatingPoint() {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return kind == Kind.DECIMAL ? "%s(%d,%d)".formatted(name, precision, scale) : name;
  }
}
