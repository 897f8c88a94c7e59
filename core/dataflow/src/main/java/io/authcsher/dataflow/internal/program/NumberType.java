package io.authcsher.dataflow.internal.program;

import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.internal.common.codec.Codec;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Lists the types that a program computes with. A protected double is a long, in units of ten to
 * minus the scale.
 */
public enum NumberType {
  INT,
  LONG,
  DOUBLE;

  static final Codec<NumberType> CODEC =
      spelled(
          NumberType.class,
          type ->
              switch (type) {
                case INT -> "INT";
                case LONG -> "LONG";
                case DOUBLE -> "DOUBLE";
              });

  public int bits() {
    return this == INT ? Integer.SIZE : Long.SIZE;
  }

  /** Returns the public value that those bits store. */
  public Number fromBits(long bits) {
    return switch (this) {
      case INT -> Integer.valueOf((int) bits);
      case LONG -> Long.valueOf(bits);
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
    };
  }

  public long toBits(Number value) {
    return this == DOUBLE ? Double.doubleToLongBits(value.doubleValue()) : value.longValue();
  }

  /** A double counts as its shortest decimal, so 0.1 is one tenth. NaN and infinity throw. */
  public static BigDecimal exact(Number value) {
    return value instanceof Double number
        ? BigDecimal.valueOf(number)
        : BigDecimal.valueOf(value.longValue());
  }

  /** Integers wrap as in Java. Doubles round half to even, and throw if they do not fit. */
  public long round(BigDecimal value, int scale) {
    return switch (this) {
      case INT -> value.toBigIntegerExact().intValue();
      case LONG -> value.toBigIntegerExact().longValue();
      case DOUBLE -> value.setScale(scale, RoundingMode.HALF_EVEN).unscaledValue().longValueExact();
    };
  }

  public BigDecimal unit(int scale) {
    return BigDecimal.valueOf(1, this == DOUBLE ? scale : 0);
  }

  /** Casts a rounded value as Java does, so a double is truncated and saturated. */
  public long cast(long rounded, NumberType to, int scale) {
    BigDecimal value = unit(scale).multiply(BigDecimal.valueOf(rounded));
    if (this == DOUBLE && to != DOUBLE) {
      return to == INT
          ? Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, value.longValue()))
          : value.longValue();
    }
    return to.round(value, scale);
  }
}
