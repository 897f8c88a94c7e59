package io.authcsher.lake.internal.application;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Fold;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import java.util.Arrays;
import java.util.List;

/**
 * The verdict on one seal. Its range sums must be small. Its residuals must be near zero in CKKS,
 * and zero in BGV: in every slot for passes in stored order and for bits, and in total for the
 * shares of arranged passes.
 */
public final class SealCheck {
  private SealCheck() {}

  public static boolean accepts(SecretKey key, Format.Message<Seal> seal) {
    return worstRatio(key, seal) <= 1;
  }

  /**
   * Returns the largest slot as a fraction of its limit, or NaN. It must never leave the
   * application.
   */
  public static double worstRatio(SecretKey key, Format.Message<Seal> message) {
    Seal seal = message.header();
    List<byte[]> sums = message.parts();
    if (sums.size() != Fold.RANGE_SUMS + seal.residuals().count()) {
      throw Format.SEAL.damaged();
    }
    double worst = 0;
    for (int index = 0; index < sums.size(); index++) {
      try (Ciphertext sum = Ciphertext.read(key, sums.get(index))) {
        worst =
            Math.max(
                worst,
                index < Fold.RANGE_SUMS
                    ? rangeRatio(key, seal, sum)
                    : residualRatio(key, seal, sum, index - Fold.RANGE_SUMS));
      }
    }
    return worst;
  }

  private static double rangeRatio(SecretKey key, Seal seal, Ciphertext sum) {
    if (seal.residuals() instanceof Seal.InnerProducts) {
      return key.largestCoefficient(sum) / modelOf(key, seal).rangeBound(seal.ciphertexts());
    }
    return seal.target().isExact()
        ? seal.target().prime().noise(key, sum) / modelOf(key, seal).rangeBound(seal.ciphertexts())
        : peak(key.phase(sum)) / Planner.rangeBound(seal.ciphertexts());
  }

  private static double residualRatio(SecretKey key, Seal seal, Ciphertext sum, int index) {
    if (seal.residuals() instanceof Seal.InnerProducts products) {
      int position = index / Seal.InnerProducts.REPETITIONS;
      if (position >= products.primes().size() + products.bitPrimes().size()) {
        return key.largestCoefficient(sum) / modelOf(key, seal).rangeBound(products.fillers());
      }
      if (position >= products.primes().size()) {
        IntegerScheme prime = products.bitPrimes().get(position - products.primes().size());
        return ratioToZero(Arrays.stream(prime.decrypt(key, sum)).max().orElseThrow());
      }
      IntegerScheme prime = products.primes().get(position);
      return ratioToZero(Arrays.stream(prime.decrypt(key, sum)).reduce(0, prime::plus));
    }
    if (seal.target().isExact()) {
      long[] slots = seal.target().prime().decrypt(key, sum);
      return ratioToZero(Arrays.stream(slots).max().orElseThrow());
    }
    Seal.BySlot passes = (Seal.BySlot) seal.residuals();
    return peak(key.phase(sum)) / Planner.tolerance(passes.scheme(), passes.gainBits());
  }

  private static NoiseModel modelOf(SecretKey key, Seal seal) {
    return new NoiseModel(key.context().ringSize(), seal.target().primes());
  }

  private static double ratioToZero(long residue) {
    return residue == 0 ? 0 : Double.POSITIVE_INFINITY;
  }

  /** Returns the largest complex modulus, since an imaginary error turns real in a product. */
  private static double peak(double[] phase) {
    double square = 0;
    for (int i = 0; i < phase.length; i += 2) {
      square = Math.max(square, phase[i] * phase[i] + phase[i + 1] * phase[i + 1]);
    }
    return Math.sqrt(square);
  }
}
