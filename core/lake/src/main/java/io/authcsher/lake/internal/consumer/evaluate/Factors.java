package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.Context;
import io.authcsher.he.IntegerScheme;
import java.math.BigInteger;

/**
 * The known factor by which each step's slots differ from the true numbers, under one prime.
 *
 * @param limbs those of the keeper's ciphertexts
 */
record Factors(IntegerScheme prime, Context context, int limbs) {
  // The range check bounds doubled ciphertexts only, so reconstruction doubles them.
  static final long DOUBLED = 2;

  /** The parts of any sum in the step must have been aligned, or only the first one counts. */
  long of(Step step) {
    if (step instanceof Step.Rescaled rescaled) {
      long factor = of(rescaled.of());
      for (int at = 0; at < rescaled.primes(); at++) {
        factor = prime.times(factor, prime.inverse(context.prime(limbs - step.dropped() + at)));
      }
      return factor;
    }
    if (step instanceof Step.Times times) {
      return prime.times(of(times.weighted()), of(times.shared()));
    }
    return step instanceof Step.Plus plus ? of(plus.parts().get(0)) : DOUBLED;
  }

  /**
   * Returns the step times a residue, with each part of a sum brought to the first one's factor.
   */
  Step aligned(Step step, long by) {
    if (step instanceof Step.Compared) {
      if (by != 1) {
        throw new IllegalArgumentException("a comparison is shared, so it takes no weight");
      }
      return step;
    }
    if (step instanceof Step.Couple couple) {
      return new Step.Couple(couple.position(), couple.equal(), prime.times(couple.weight(), by));
    }
    if (step instanceof Step.Linear linear) {
      return new Step.Linear(
          linear.products().stream()
              .map(
                  product ->
                      new Measure.Product(
                          BigInteger.valueOf(prime.times(prime.reduce(product.coefficient()), by)),
                          product.inputs(),
                          product.factors()))
              .toList());
    }
    if (step instanceof Step.Rescaled rescaled) {
      return new Step.Rescaled(aligned(rescaled.of(), by), rescaled.primes());
    }
    if (step instanceof Step.Times times) {
      return new Step.Times(aligned(times.weighted(), by), aligned(times.shared(), 1));
    }
    long wanted = prime.times(by, of(step));
    return new Step.Plus(
        step.operands().stream()
            .map(part -> aligned(part, prime.times(wanted, prime.inverse(of(part)))))
            .toList());
  }
}
