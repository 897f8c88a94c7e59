package io.authcsher.query.lower;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Refusal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

  private final Ranks ranks;
  private final Buckets proofs;
  private final BigInteger first;
  private final BigInteger last;
  private int tries;

  /** The values from this one up to the next stretch's least, and what the expression is there. */
  record Stretch(BigDecimal least, Expression result) {}

  Stretches(Protected column, Folder folder) {
    this.ranks = new Ranks(column.type());
    this.proofs = new Buckets(column, folder);
    this.first = ranks.rankOf(column.bounds().least());
    this.last = ranks.rankOf(column.bounds().most());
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
      Expression result = proofs.at(expression, ranks.numberOf(start));
      if (stretches.isEmpty() || !stretches.get(stretches.size() - 1).result().equals(result)) {
        stretches.add(new Stretch(ranks.numberOf(start), result));
      }
      if (stretches.size() > most || tries > most * TRIES_PER_STRETCH + SPARE_TRIES) {
        return Optional.empty();
      }
      start = endFrom(start, expression).add(BigInteger.ONE);
    }
    return Optional.of(stretches);
  }

  private BigInteger endFrom(BigInteger start, Expression expression) {
    return ranks.endFrom(
        start,
        last,
        range -> {
          tries++;
          return proofs.isConstant(expression, range);
        });
  }

  /** Tries evenly spaced values, which rules out most hopeless searches at little cost. */
  private boolean changesOften(Expression expression, int most) {
    BigDecimal least = ranks.numberOf(first);
    BigDecimal step =
        ranks
            .numberOf(last)
            .subtract(least)
            .divide(BigDecimal.valueOf(most + 1L), MathContext.DECIMAL64);
    List<Expression> results =
        IntStream.rangeClosed(0, most)
            .mapToObj(at -> ranks.rankOf(least.add(step.multiply(BigDecimal.valueOf(at)))))
            .map(rank -> proofs.at(expression, ranks.numberOf(rank)))
            .toList();
    return IntStream.range(0, most).noneMatch(at -> results.get(at).equals(results.get(at + 1)));
  }
}
