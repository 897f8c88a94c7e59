package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says how a measure is computed under BGV. Products form balanced trees, so d factors take a depth
 * of log2(d), rounded up.
 *
 * @param linear the terms with one protected factor, which are added up over rows as they come
 * @param products the terms with more, or with a comparison, which are computed for each row
 * @param whole the measure, in terms of those two
 */
public record Schedule(Step.@Nullable Linear linear, @Nullable Step products, Step whole) {

  /** The terms without a protected factor are left to the caller. */
  public static Schedule of(Measure measure, Columns columns, NoiseModel model) {
    StepBuilder builder = new StepBuilder(columns, model);
    List<Measure.Product> single = measure.products().stream().filter(Schedule::isLinear).toList();
    List<Measure.Product> multiple =
        measure.products().stream()
            .filter(product -> !product.factors().isEmpty() && !isLinear(product))
            .toList();
    Step.Linear linear = new Step.Linear(single);
    if (multiple.isEmpty()) {
      return new Schedule(linear, null, linear);
    }
    Step products = builder.of(multiple);
    return single.isEmpty()
        ? new Schedule(null, products, products)
        : new Schedule(linear, products, new Step.Plus(List.of(products, builder.quiet(linear))));
  }

  /** Returns how many limbs fewer than the keeper's ciphertexts the result has. */
  public int dropped() {
    return whole.dropped();
  }

  /** Returns the noise of the result of one row. */
  public Noise noise(Columns columns, NoiseModel model) {
    return Noise.of(whole, columns, model);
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

  private static boolean isLinear(Measure.Product product) {
    return product.factors().size() == 1 && !product.factors().get(0).isComparison();
  }
}
