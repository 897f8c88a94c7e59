package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import java.util.List;

/**
 * Bounds on the largest coefficient of a BGV phase.
 *
 * @param honest eight deviations with an honest keeper, which is what a flood must hide
 * @param worst the most that a keeper can reach within the range check, which only has to fit
 */
public record Noise(double honest, double worst) {
  // Every prime that is dropped is within a thousandth of 2^49.
  private static final double LEAST_PRIME = 0.999 * 0x1p49;
  private static final double DEVIATIONS = 8;
  // The noises of two operands share the secret key, and often a factor, so they are correlated.
  private static final double CORRELATION = 4;

  // A couple has three ciphertexts, and the first of a digit also has two carries and a borrow.
  private static final int PAIRS_PER_COUPLE = 3;

  static Noise of(Step step, Columns columns, NoiseModel model) {
    List<Noise> operands =
        step.operands().stream().map(operand -> of(operand, columns, model)).toList();
    if (step instanceof Step.Compared compared) {
      return compared.noise();
    }
    if (step instanceof Step.Couple) {
      return ofPairs(PAIRS_PER_COUPLE, model);
    }
    if (step instanceof Step.Linear linear) {
      long pairs =
          linear.products().stream()
              .flatMap(product -> product.factors().stream())
              .distinct()
              .mapToLong(factor -> columns.digits(factor).size())
              .sum();
      return ofPairs(Math.max(1, pairs), model);
    }
    if (step instanceof Step.Rescaled rescaled) {
      Noise noise = operands.get(0);
      for (int prime = 0; prime < rescaled.primes(); prime++) {
        noise =
            new Noise(
                noise.honest / LEAST_PRIME + model.rounding(),
                noise.worst / LEAST_PRIME + model.rounding());
      }
      return noise;
    }
    if (step instanceof Step.Times) {
      Noise a = operands.get(0);
      Noise b = operands.get(1);
      return new Noise(
          CORRELATION / DEVIATIONS * Math.sqrt(model.ringSize()) * a.honest * b.honest
              + model.honestSwitching(),
          model.ringSize() * a.worst * b.worst + model.worstSwitching());
    }
    return new Noise(
        operands.stream().mapToDouble(Noise::honest).sum(),
        operands.stream().mapToDouble(Noise::worst).sum());
  }

  /** Returns the noise of a sum of that many independent ciphertexts. */
  public Noise summed(long count) {
    return new Noise(honest * Math.sqrt((double) count), worst * (double) count);
  }

  /** Each pair has a fresh encryption and fresh pads, so their honest noises are independent. */
  private static Noise ofPairs(long pairs, NoiseModel model) {
    return new Noise(model.honestPair(), model.worstPair()).summed(pairs);
  }
}
