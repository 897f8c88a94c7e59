package io.authcsher.lake.internal.consumer.evaluate;

import java.util.List;
import java.util.stream.Stream;

/** A step of a measure's computation on one row. Equal steps are computed once. */
sealed interface Step {
  /** A sum of single protected factors. Reconstruction applies their clear weights for free. */
  record Linear(List<Measure.Product> products) implements Step {}

  /** Division by the last prime of the ciphertext modulus, which takes most of the noise off. */
  record Rescaled(Step of) implements Step {}

  /** A product. Only the first operand has coefficients, so that many products share the second. */
  record Times(Step weighted, Step shared) implements Step {}

  record Plus(List<Step> parts) implements Step {}

  /** Returns how many limbs fewer than the keeper's ciphertexts its result has. */
  default int dropped() {
    int below = operands().stream().mapToInt(Step::dropped).max().orElse(0);
    return this instanceof Rescaled ? below + 1 : below;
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
}
