package io.authcsher.query.plan;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** The numbers between two bounds, both included. */
public record Range(BigDecimal least, BigDecimal most) {
  /** Returns what a type can hold, or nothing for floats and for types that are not numbers. */
  public static Optional<Range> of(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> Optional.of(of(0, 1));
      case BYTE -> Optional.of(of(Byte.MIN_VALUE, Byte.MAX_VALUE));
      case SHORT -> Optional.of(of(Short.MIN_VALUE, Short.MAX_VALUE));
      case INT, DATE -> Optional.of(of(Integer.MIN_VALUE, Integer.MAX_VALUE));
      case LONG, TIMESTAMP, TIMESTAMP_NTZ -> Optional.of(of(Long.MIN_VALUE, Long.MAX_VALUE));
      case DECIMAL -> {
        BigDecimal most =
            new BigDecimal(
                BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale());
        yield Optional.of(new Range(most.negate(), most));
      }
      default -> Optional.empty();
    };
  }

  public static Range of(long least, long most) {
    return new Range(BigDecimal.valueOf(least), BigDecimal.valueOf(most));
  }

  public boolean contains(BigDecimal number) {
    return least.compareTo(number) <= 0 && number.compareTo(most) <= 0;
  }

  public boolean contains(Range other) {
    return contains(other.least) && contains(other.most);
  }

  public BigDecimal magnitude() {
    return least.abs().max(most.abs());
  }

  public Range negated() {
    return new Range(most.negate(), least.negate());
  }

  public Range plus(Range other) {
    return new Range(least.add(other.least), most.add(other.most));
  }

  public Range times(Range other) {
    List<BigDecimal> corners =
        List.of(
            least.multiply(other.least),
            least.multiply(other.most),
            most.multiply(other.least),
            most.multiply(other.most));
    return new Range(
        corners.stream().reduce(BigDecimal::min).orElseThrow(),
        corners.stream().reduce(BigDecimal::max).orElseThrow());
  }

  /** Returns the smallest range that contains both. */
  public Range span(Range other) {
    return new Range(least.min(other.least), most.max(other.most));
  }
}
