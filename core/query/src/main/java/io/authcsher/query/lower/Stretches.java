package io.authcsher.query.lower;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Refusal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Cuts a column's bounds into stretches of values, on each of which an expression is constant.
 * Spark's own arithmetic decides where they end, so a comparison rounds as Spark's does.
 */
final class Stretches {
  // Finding one end among the doubles takes about this many tries.
  private static final int TRIES_PER_STRETCH = 128;
  // A function that is not monotone takes two tries for each value.
  private static final int SPARE_TRIES = 2048;

  private final Protected column;
  private final Buckets proofs;
  private final BigInteger first;
  private final BigInteger last;
  private int tries;

  /** The values from this one up to the next stretch's least, and what the expression is there. */
  record Stretch(BigDecimal least, Expression result) {}

  Stretches(Protected column, Folder folder) {
    this.column = column;
    this.proofs = new Buckets(column, folder);
    this.first = rankOf(column.bounds().least());
    this.last = rankOf(column.bounds().most());
  }

  /** Returns nothing if there are more stretches than that, or if they cannot be proved. */
  Optional<List<Stretch>> of(Expression expression, int most) {
    try {
      return changesOften(expression, most) ? Optional.empty() : search(expression, most);
    } catch (Refusal failsForSomeValue) {
      // Encrypted arithmetic cannot fail for one record, as Spark's would.
      return Optional.empty();
    }
  }

  private Optional<List<Stretch>> search(Expression expression, int most) {
    List<Stretch> stretches = new ArrayList<>();
    BigInteger start = first;
    tries = 0;
    while (start.compareTo(last) <= 0) {
      Expression result = proofs.at(expression, numberOf(start));
      if (stretches.isEmpty() || !stretches.get(stretches.size() - 1).result().equals(result)) {
        stretches.add(new Stretch(numberOf(start), result));
      }
      if (stretches.size() > most || tries > most * TRIES_PER_STRETCH + SPARE_TRIES) {
        return Optional.empty();
      }
      start = endFrom(start, expression).add(BigInteger.ONE);
    }
    return Optional.of(stretches);
  }

  /** Doubles its step and then halves it, so that a short stretch takes few tries. */
  private BigInteger endFrom(BigInteger start, Expression expression) {
    Predicate<BigInteger> reaches =
        end -> {
          tries++;
          return end.compareTo(last) <= 0
              && proofs.isConstant(expression, new Range(numberOf(start), numberOf(end)));
        };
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

  /** Tries evenly spaced values, which rules out most hopeless searches at little cost. */
  private boolean changesOften(Expression expression, int most) {
    BigDecimal least = numberOf(first);
    BigDecimal step =
        numberOf(last).subtract(least).divide(BigDecimal.valueOf(most + 1L), MathContext.DECIMAL64);
    List<Expression> results =
        IntStream.rangeClosed(0, most)
            .mapToObj(at -> rankOf(least.add(step.multiply(BigDecimal.valueOf(at)))))
            .map(rank -> proofs.at(expression, numberOf(rank)))
            .toList();
    return IntStream.range(0, most).noneMatch(at -> results.get(at).equals(results.get(at + 1)));
  }

  /** Numbers the values of the column's type in their order, without gaps. */
  private BigInteger rankOf(BigDecimal number) {
    BigDecimal size = number.abs();
    BigInteger rank =
        switch (column.type().kind()) {
          case FLOAT ->
              BigInteger.valueOf(
                  Float.floatToIntBits(Math.min(size.floatValue(), Float.MAX_VALUE)));
          case DOUBLE -> BigInteger.valueOf(Double.doubleToLongBits(size.doubleValue()));
          default -> size.setScale(column.type().scale(), RoundingMode.DOWN).unscaledValue();
        };
    return number.signum() < 0 ? rank.negate() : rank;
  }

  private BigDecimal numberOf(BigInteger rank) {
    BigDecimal size =
        switch (column.type().kind()) {
          case FLOAT -> BigDecimal.valueOf(Float.intBitsToFloat(rank.abs().intValueExact()));
          case DOUBLE -> BigDecimal.valueOf(Double.longBitsToDouble(rank.abs().longValueExact()));
          default -> new BigDecimal(rank.abs(), column.type().scale());
        };
    return rank.signum() < 0 ? size.negate() : size;
  }
}
