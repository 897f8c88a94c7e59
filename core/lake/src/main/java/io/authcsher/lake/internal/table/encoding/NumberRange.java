package io.authcsher.lake.internal.table.encoding;

import io.authcsher.lake.ValueType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The least and greatest of a column's numbers. Dates count as days, and times as microseconds. */
public record NumberRange(BigDecimal min, BigDecimal max) {
  // Beyond these powers of two, a double could not hold the bounds with room to compute.
  static final int MAX_EXPONENT = 959;
  private static final int MIN_EXPONENT = -961;

  /** Ends that are equal as numbers make equal ranges, whatever their scales. */
  public NumberRange {
    min = min.stripTrailingZeros();
    max = max.stripTrailingZeros();
  }

  /** Returns all that a type other than a float can hold. */
  static NumberRange of(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> new NumberRange(BigDecimal.ZERO, BigDecimal.ONE);
      case BYTE -> signed(Byte.SIZE, 0);
      case SHORT -> signed(Short.SIZE, 0);
      case INT, DATE -> signed(Integer.SIZE, 0);
      case DECIMAL ->
          around(
              new BigDecimal(
                  BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale()));
      default -> signed(Long.SIZE, 0);
    };
  }

  public NumberRange span(NumberRange other) {
    return new NumberRange(min.min(other.min), max.max(other.max));
  }

  /** Returns the bounds as the option bounds.COLUMN takes them. */
  public String toText(ValueType type) {
    return textOf(min, type) + ".." + textOf(max, type);
  }

  BigDecimal magnitude() {
    return min.abs().max(max.abs());
  }

  /** Returns the smallest signed range of a whole number of bytes that holds this one. */
  NumberRange inWholeBytes(ValueType type) {
    if (!type.isFloatingPoint()) {
      int bits =
          Math.max(unscaled(min, type).bitLength(), unscaled(max, type).bitLength()) + Byte.SIZE;
      return signed(bits - bits % Byte.SIZE, type.scale()).within(type);
    }
    int exponent = magnitude().signum() == 0 ? Byte.SIZE - 1 : MIN_EXPONENT;
    double size = magnitude().doubleValue();
    while (exponent <= MAX_EXPONENT && Math.scalb(1.0, exponent) < size) {
      exponent += Byte.SIZE;
    }
    return around(powerOfTwo(exponent));
  }

  NumberRange within(ValueType type) {
    if (type.isFloatingPoint()) {
      return this;
    }
    NumberRange whole = of(type);
    return new NumberRange(min.max(whole.min).min(whole.max), max.max(whole.min).min(whole.max));
  }

  NumberRange outwardTo(int scale) {
    return new NumberRange(
        min.setScale(scale, RoundingMode.FLOOR), max.setScale(scale, RoundingMode.CEILING));
  }

  /** Returns the most decimal places at which the range fits that many bits, with its sign. */
  int finestScale(int bits) {
    BigDecimal size = magnitude().signum() == 0 ? BigDecimal.ONE : magnitude();
    BigDecimal limit = signed(bits, 0).max.setScale(0);
    int finest = limit.precision() - size.precision() + size.scale();
    return size.scaleByPowerOfTen(finest).compareTo(limit) > 0 ? finest - 1 : finest;
  }

  static BigDecimal powerOfTwo(int exponent) {
    return new BigDecimal(Math.scalb(1.0, Math.min(exponent, Double.MAX_EXPONENT)));
  }

  private static NumberRange signed(int bits, int scale) {
    BigInteger limit = BigInteger.ONE.shiftLeft(bits - 1);
    return new NumberRange(
        new BigDecimal(limit.negate(), scale),
        new BigDecimal(limit.subtract(BigInteger.ONE), scale));
  }

  private static NumberRange around(BigDecimal size) {
    return new NumberRange(size.negate(), size);
  }

  private static BigInteger unscaled(BigDecimal number, ValueType type) {
    return number.setScale(type.scale(), RoundingMode.UP).unscaledValue();
  }

  private static String textOf(BigDecimal end, ValueType type) {
    return switch (type.kind()) {
      case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
          Values.toText(Values.fromLong(type.kind(), end.longValue()));
      default -> end.toPlainString();
    };
  }
}
