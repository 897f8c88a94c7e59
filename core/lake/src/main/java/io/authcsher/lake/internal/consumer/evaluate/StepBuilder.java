package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import io.authcsher.query.lower.Factor;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Arranges products into trees that take few limbs. */
record StepBuilder(Columns columns, NoiseModel model) {
  // A rescaling pays only while it takes off most of a prime's worth of noise.
  private static final double WORTH_RESCALING = 0x1p30;
  // The last product is flooded and not multiplied, so there it is the honest noise that counts.
  private static final double WORTH_RESCALING_LAST = 0x1p40;
  private static final double TOLERABLE_LAST = 0x1p70;
  private static final Comparator<Factor> BY_COLUMN =
      Comparator.comparingInt(Factor::source).thenComparing(Factor::kind);
  private static final Comparator<Measure.Product> BY_FACTORS =
      (a, b) ->
          Arrays.compare(
              a.factors().toArray(Factor[]::new), b.factors().toArray(Factor[]::new), BY_COLUMN);

  /** Returns the sum of the terms. Those with the same comparisons are multiplied by them once. */
  Step of(List<Measure.Product> terms) {
    Map<List<Factor>, List<Measure.Product>> byComparisons = new LinkedHashMap<>();
    for (Measure.Product term : terms) {
      byComparisons
          .computeIfAbsent(
              term.factors().stream().filter(Factor::isComparison).toList(),
              absent -> new ArrayList<>())
          .add(
              new Measure.Product(
                  term.coefficient(),
                  term.inputs(),
                  term.factors().stream().filter(factor -> !factor.isComparison()).toList()));
    }
    List<Step> parts = new ArrayList<>();
    byComparisons.forEach((comparisons, rest) -> parts.add(times(sum(rest), comparisons)));
    return parts.size() == 1 ? parts.get(0) : new Step.Plus(parts);
  }

  Step quiet(Step step) {
    return Noise.of(step, columns, model).worst() > WORTH_RESCALING * model.rounding()
        ? quiet(step.rescaled())
        : step;
  }

  /** Multiplies the two shallowest operands until one is left, and keeps the weighted one first. */
  private Step times(Step weighted, List<Factor> comparisons) {
    List<Step> operands = new ArrayList<>(List.of(weighted));
    for (Factor comparison : comparisons) {
      Step tree = ComparisonTree.of(comparison, this).root();
      operands.add(new Step.Compared(comparison, tree.dropped(), Noise.of(tree, columns, model)));
    }
    while (operands.size() > 1) {
      int[] two =
          IntStream.range(0, operands.size())
              .boxed()
              .sorted(Comparator.comparingInt(at -> quiet(operands.get(at)).dropped()))
              .limit(2)
              .mapToInt(Integer::intValue)
              .sorted()
              .toArray();
      UnaryOperator<Step> prepared = operands.size() == 2 ? this::quietForLast : this::quiet;
      Step second = operands.remove(two[1]);
      operands.set(
          two[0], new Step.Times(prepared.apply(operands.get(two[0])), prepared.apply(second)));
    }
    return operands.get(0);
  }

  private Step quietForLast(Step step) {
    Noise noise = Noise.of(step, columns, model);
    double rounding = model.rounding();
    return noise.honest() > WORTH_RESCALING_LAST * rounding
            || noise.worst() > TOLERABLE_LAST * rounding
        ? quietForLast(step.rescaled())
        : step;
  }

  /**
   * Terms that start with the same factors share their product, and so do starts whose ends are
   * multiples of one another. That undoes the multiplying out of {@code a * (1 - b) * (1 + c)}.
   */
  private Step sum(List<Measure.Product> terms) {
    List<Step> parts = new ArrayList<>();
    Map<List<Measure.Product>, List<Measure.Product>> startsByEnds = new LinkedHashMap<>();
    Map<List<Factor>, List<Measure.Product>> endsByStart = endsByStart(terms);
    endsByStart.forEach(
        (start, ends) -> {
          if (start.isEmpty()) {
            parts.add(quiet(new Step.Linear(ends)));
            return;
          }
          BigInteger common = commonFactorOf(ends);
          startsByEnds
              .computeIfAbsent(
                  ends.stream().map(end -> dividedBy(common, end)).toList(),
                  absent -> new ArrayList<>())
              .add(new Measure.Product(common, List.of(), start));
        });
    startsByEnds.forEach(
        (ends, starts) -> {
          // A start that stands alone takes no coefficient, so that other sums can share it.
          List<Factor> first = starts.get(0).factors();
          parts.add(
              starts.size() == 1
                  ? product(
                      requireNonNull(endsByStart.get(first)),
                      List.of(new Measure.Product(BigInteger.ONE, List.of(), first)))
                  : product(ends, starts));
        });
    return parts.size() == 1 ? parts.get(0) : new Step.Plus(parts);
  }

  private Step product(List<Measure.Product> weighted, List<Measure.Product> shared) {
    return new Step.Times(quiet(sum(weighted)), quiet(sum(shared)));
  }

  /** Cuts each term in two. Factors go by column, so that a value and its presence line up. */
  private static Map<List<Factor>, List<Measure.Product>> endsByStart(List<Measure.Product> terms) {
    int half =
        Integer.highestOneBit(
            terms.stream().mapToInt(term -> term.factors().size() - 1).reduce(0, Math::max));
    Map<List<Factor>, List<Measure.Product>> byStart = new LinkedHashMap<>();
    for (Measure.Product term : terms) {
      List<Factor> factors = term.factors().stream().sorted(BY_COLUMN).toList();
      int cut = Math.min(half, Math.max(0, factors.size() - 1));
      byStart
          .computeIfAbsent(factors.subList(0, cut), absent -> new ArrayList<>())
          .add(
              new Measure.Product(
                  term.coefficient(), term.inputs(), factors.subList(cut, factors.size())));
    }
    byStart.values().forEach(ends -> ends.sort(BY_FACTORS));
    return byStart;
  }

  /** The result has the sign of the first term, so that opposite sums get the same quotient. */
  private static BigInteger commonFactorOf(List<Measure.Product> terms) {
    BigInteger divisor =
        terms.stream()
            .map(Measure.Product::coefficient)
            .reduce(BigInteger.ZERO, BigInteger::gcd)
            .max(BigInteger.ONE);
    return terms.get(0).coefficient().signum() < 0 ? divisor.negate() : divisor;
  }

  private static Measure.Product dividedBy(BigInteger divisor, Measure.Product term) {
    return new Measure.Product(term.coefficient().divide(divisor), term.inputs(), term.factors());
  }
}
