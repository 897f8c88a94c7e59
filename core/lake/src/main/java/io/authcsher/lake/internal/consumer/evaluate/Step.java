package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.query.lower.Factor;
import java.util.List;
import java.util.stream.Stream;

/** A step of a measure's computation on one row. Equal steps are computed once. */
sealed interface Step {
  /**
   * A sum of terms with at most one protected factor. Reconstruction applies their clear weights
   * for free.
   */
  record Linear(List<Measure.Product> products) implements Step {}

  /**
   * A comparison, which its {@link ComparisonTree} computes with that noise and at that cost in
   * limbs.
   */
  record Compared(Factor factor, int limbs, Noise noise) implements Step {}

  /**
   * A leaf of a comparison's tree. It is the weight where two of the keeper's bits are below the
   * consumer's, or where they equal them, and zero elsewhere.
   *
   * @param position counts the couples of all digits, from the most significant
   */
  record Couple(int position, boolean equal, long weight) implements Step {}

  /** Division by the last primes of the ciphertext modulus, which takes most of the noise off. */
  record Rescaled(Step of, int primes) implements Step {}

  /** A product. Only the first operand has coefficients, so that many products share the second. */
  record Times(Step weighted, Step shared) implements Step {}

  record Plus(List<Step> parts) implements Step {}

  /** Returns how many limbs fewer than the keeper's ciphertexts its result has. */
  default int dropped() {
    if (this instanceof Compared compared) {
      return compared.limbs();
    }
    int below = operands().stream().mapToInt(Step::dropped).max().orElse(0);
    return this instanceof Rescaled rescaled ? below + rescaled.primes() : below;
  }

  /** Returns this step divided by one more prime. Several go at once for the cost of one. */
  default Step rescaled() {
    return this instanceof Rescaled rescaled
        ? new Rescaled(rescaled.of(), rescaled.primes() + 1)
        : new Rescaled(this, 1);
  }

  default List<Step> operands() {
    if (this instanceof Rescaled rescaled) {
      return List.of(rescaled.of());
    }
    if (this instanceof Times times) {
      return List.of(times.weighted(), times.shared());
    }
    return this instanceof Plus plus ? plus.parts() : List.of();
  }

  default Stream<Linear> leaves() {
    return this instanceof Linear linear
        ? Stream.of(linear)
        : operands().stream().flatMap(Step::leaves);
  }

  default Stream<Compared> comparisons() {
    return this instanceof Compared compared
        ? Stream.of(compared)
        : operands().stream().flatMap(Step::comparisons);
  }
}
