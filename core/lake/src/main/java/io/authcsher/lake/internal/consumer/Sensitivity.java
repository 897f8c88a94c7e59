package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Monomial;
import io.authcsher.query.plan.Range;
import io.authcsher.query.split.Census;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;

/** Tells from public bounds and clear values alone how much one row can change a sum. */
record Sensitivity(Columns columns, List<ClearInput> inputs) {
  private static final Range ZERO = Range.of(0, 0);

  /** Returns the most that a row can change a statistic's sums by, over all cohorts together. */
  BigDecimal of(Census.Statistic statistic) {
    Range value =
        statistic.value().terms().stream().map(this::rangeOf).reduce(ZERO, Range::plus).span(ZERO);
    // With several cohorts, other protected values can take the row from one into another.
    return statistic.sums().size() > 1
        ? value.magnitude().add(value.magnitude())
        : value.most().subtract(value.least());
  }

  /** Returns what 1 stands for among the integers of the unit 10^-decimals * 2^-binaryPlaces. */
  static BigDecimal unit(int decimals, int binaryPlaces) {
    return new BigDecimal(BigInteger.valueOf(5).pow(binaryPlaces), decimals + binaryPlaces);
  }

  private Range rangeOf(Monomial term) {
    return term.factors().stream()
        .map(this::rangeOf)
        .reduce(new Range(term.coefficient(), term.coefficient()), Range::times);
  }

  private Range rangeOf(Factor factor) {
    if (factor.kind() == Factor.Kind.CLEAR) {
      ClearInput input = inputs.get(factor.source());
      BigDecimal most =
          new BigDecimal(input.magnitude()).multiply(unit(input.decimals(), input.binaryPlaces()));
      return new Range(most.negate(), most);
    }
    if (factor.kind() != Factor.Kind.VALUE) {
      return Range.of(0, 1);
    }
    // A NULL counts as zero, and so does a column that no measure reads.
    return columns.encodings().getOrDefault(factor.source(), Set.of()).stream()
        .map(stored -> new Range(stored.inUnits(stored.min()), stored.inUnits(stored.max())))
        .reduce(ZERO, Range::span);
  }
}
