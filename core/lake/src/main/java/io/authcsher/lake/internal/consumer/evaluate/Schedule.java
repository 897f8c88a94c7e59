package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.lake.internal.plan.ExactPlanner;
import io.authcsher.query.lower.Factor;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a measure is computed under BGV. Products form balanced trees, so d factors take a depth of
 * log2(d), rounded up.
 *
 * @param linear the terms with one protected factor, which are added up over rows as they come
 * @param products the terms with more, which are computed for each row
 * @param whole the measure, in terms of those two
 */
public record Schedule(Step.@Nullable Linear linear, @Nullable Step products, Step whole) {
  // A rescaling pays only while it takes off most of a prime's worth of noise.
  private static final double WORTH_RESCALING = 0x1p30;

  /** The terms without a protected factor are left to the caller. */
  public static Schedule of(Measure measure, Columns columns, int ringSize) {
    Builder builder = new Builder(columns, ringSize);
    List<Measure.Product> single =
        measure.products().stream().filter(product -> product.factors().size() == 1).toList();
    List<Measure.Product> multiple =
        measure.products().stream().filter(product -> product.factors().size() > 1).toList();
    Step.Linear linear = new Step.Linear(single);
    if (multiple.isEmpty()) {
      return new Schedule(linear, null, linear);
    }
    Step products = builder.sum(multiple);
    return single.isEmpty()
        ? new Schedule(null, products, products)
        : new Schedule(linear, products, new Step.Plus(List.of(products, builder.quiet(linear))));
  }

  /** Returns how many limbs fewer than the keeper's ciphertexts the result has. */
  public int dropped() {
    return whole.dropped();
  }

  /** Returns the noise of the result of one row. */
  public Noise noise(Columns columns, int ringSize) {
    return Noise.of(whole, columns, ringSize);
  }

  Stream<Step.Linear> leaves() {
    return whole.leaves();
  }

  /**
   * Returns the schedule for one prime. Each step multiplies the slots by a known factor, and the
   * parts of a sum must agree in theirs. Correcting a ciphertext would multiply its noise, so the
   * corrections go into the coefficients.
   */
  Schedule under(Factors factors) {
    Step aligned = factors.aligned(whole, 1);
    if (products == null) {
      return new Schedule((Step.Linear) aligned, null, aligned);
    }
    return linear == null
        ? new Schedule(null, aligned, aligned)
        : new Schedule(
            aligned.operands().get(1).leaves().findFirst().orElseThrow(),
            aligned.operands().get(0),
            aligned);
  }

  private record Builder(Columns columns, int ringSize) {
    /** Terms that start with the same factors share their product. */
    Step sum(List<Measure.Product> terms) {
      int half =
          Integer.highestOneBit(
              terms.stream().mapToInt(term -> term.factors().size() - 1).max().orElseThrow());
      Map<List<Factor>, List<Measure.Product>> byStart = new LinkedHashMap<>();
      for (Measure.Product term : terms) {
        List<Factor> factors = term.factors();
        int cut = Math.min(half, factors.size() - 1);
        byStart
            .computeIfAbsent(factors.subList(0, cut), absent -> new ArrayList<>())
            .add(
                new Measure.Product(
                    term.coefficient(), term.inputs(), factors.subList(cut, factors.size())));
      }
      List<Step> parts = new ArrayList<>();
      byStart.forEach(
          (start, ends) ->
              parts.add(
                  start.isEmpty()
                      ? quiet(new Step.Linear(ends))
                      : new Step.Times(
                          quiet(sum(ends)),
                          quiet(
                              sum(
                                  List.of(
                                      new Measure.Product(BigInteger.ONE, List.of(), start)))))));
      return parts.size() == 1 ? parts.get(0) : new Step.Plus(parts);
    }

    Step quiet(Step step) {
      return Noise.of(step, columns, ringSize).worst()
              > WORTH_RESCALING * ExactPlanner.roundingNoise(ringSize)
          ? quiet(new Step.Rescaled(step))
          : step;
    }
  }
}
