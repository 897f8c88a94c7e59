package io.authcsher.query.lower;

import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.Predicate;

/** Numbers the values of a type in their order, without gaps. */
public record Ranks(Type type) {
  /**
   * Returns the least value of a range that passes a test which every greater one passes too. If
   * there is none, it returns the value after the range.
   */
  public BigDecimal firstWhere(Range range, Predicate<Literal> test) {
    BigInteger low = rankOf(range.least());
    BigInteger high = rankOf(range.most()).add(BigInteger.ONE);
    while (low.compareTo(high) < 0) {
      BigInteger middle = low.add(high).shiftRight(1);
      if (test.test(Literal.of(type, numberOf(middle)))) {
        high = middle;
      } else {
        low = middle.add(BigInteger.ONE);
      }
    }
    return numberOf(low);
  }

  /**
   * Returns the rank up to which a range from the start still passes the test. It doubles its step
   * and then halves it, so that a short range takes few tries.
   */
  BigInteger endFrom(BigInteger start, BigInteger last, Predicate<Range> test) {
    Predicate<BigInteger> reaches =
        end -> end.compareTo(last) <= 0 && test.test(new Range(numberOf(start), numberOf(end)));
    if (reaches.test(last)) {
      return last;
    }
    BigInteger end = start;
    BigInteger step = BigInteger.ONE;
    for (; reaches.test(end.add(step)); step = step.shiftLeft(1)) {
      end = end.add(step);
    }
    for (step = step.shiftRight(1); step.signum() > 0; step = step.shiftRight(1)) {
      end = reaches.test(end.add(step)) ? end.add(step) : end;
    }
    return end;
  }

  BigInteger rankOf(BigDecimal number) {
    BigDecimal size = number.abs();
    BigInteger rank =
        switch (type.kind()) {
          case FLOAT ->
              BigInteger.valueOf(
                  Float.floatToIntBits(Math.min(size.floatValue(), Float.MAX_VALUE)));
          case DOUBLE -> BigInteger.valueOf(Double.doubleToLongBits(size.doubleValue()));
          default -> size.setScale(type.scale(), RoundingMode.DOWN).unscaledValue();
        };
    return number.signum() < 0 ? rank.negate() : rank;
  }

  BigDecimal numberOf(BigInteger rank) {
    BigDecimal size =
        switch (type.kind()) {
          case FLOAT -> BigDecimal.valueOf(Float.intBitsToFloat(rank.abs().intValueExact()));
          case DOUBLE -> BigDecimal.valueOf(Double.longBitsToDouble(rank.abs().longValueExact()));
          default -> new BigDecimal(rank.abs(), type.scale());
        };
    return rank.signum() < 0 ? size.negate() : size;
  }
}
