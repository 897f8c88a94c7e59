package io.authcsher.lake.internal.table.encoding;

import io.authcsher.lake.ValueType;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The changes of a column's type that keep every value, and so need no file to be written again.
 */
public final class Widening {
  private static final Map<ValueType.Kind, Integer> INTEGER_DIGITS =
      Map.of(
          ValueType.Kind.BYTE, 3,
          ValueType.Kind.SHORT, 5,
          ValueType.Kind.INT, 10,
          ValueType.Kind.LONG, 19);

  private Widening() {}

  /** Returns true if the second type holds every value of the first. */
  public static boolean isLossless(ValueType from, ValueType to) {
    return common(from, to).filter(to::equals).isPresent();
  }

  /** Returns the narrowest type that holds every value of both. */
  public static Optional<ValueType> common(ValueType a, ValueType b) {
    if (a.equals(b)) {
      return Optional.of(a);
    }
    if (isInteger(a) && isInteger(b)) {
      return Optional.of(wholeDigits(a) > wholeDigits(b) ? a : b);
    }
    if (a.isFloatingPoint() || b.isFloatingPoint()) {
      return Optional.of(ValueType.DOUBLE).filter(type -> fitsDouble(a) && fitsDouble(b));
    }
    if (!isExact(a) || !isExact(b)) {
      return Optional.empty();
    }
    int scale = Math.max(a.scale(), b.scale());
    int precision = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
    return precision > ValueType.MAX_PRECISION
        ? Optional.empty()
        : Optional.of(ValueType.decimal(precision, scale));
  }

  /** Returns a value of a narrower type as one of this type, and any other as it is. */
  public static @Nullable Object apply(@Nullable Object value, ValueType type) {
    if (!(value instanceof Number number)) {
      return value;
    }
    if (type.kind() == ValueType.Kind.DECIMAL) {
      return Values.toDecimal(number).setScale(type.scale(), RoundingMode.UNNECESSARY);
    }
    if (type.kind().valueClass().isInstance(value)) {
      return value;
    }
    return type.isFloatingPoint()
        ? (Object) number.doubleValue()
        : Values.fromLong(type.kind(), number.longValue());
  }

  private static boolean isInteger(ValueType type) {
    return INTEGER_DIGITS.containsKey(type.kind());
  }

  private static boolean isExact(ValueType type) {
    return isInteger(type) || type.kind() == ValueType.Kind.DECIMAL;
  }

  private static boolean fitsDouble(ValueType type) {
    return type.isFloatingPoint() || (isInteger(type) && type.kind() != ValueType.Kind.LONG);
  }

  private static int wholeDigits(ValueType type) {
    return INTEGER_DIGITS.getOrDefault(type.kind(), type.precision() - type.scale());
  }
}
