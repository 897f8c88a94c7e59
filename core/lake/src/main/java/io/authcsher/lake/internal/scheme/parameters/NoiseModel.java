package io.authcsher.lake.internal.scheme.parameters;

import io.authcsher.he.Primes;

/**
 * Bounds the noise of BGV on one ring and under one size of prime. Noise is the size of the largest
 * coefficient of a phase. An honest bound is eight deviations, and a worst one holds for any keeper
 * that passes the range check.
 */
public record NoiseModel(int ringSize, Primes primes) {
  private static final double DEVIATIONS = 8;
  private static final double NOISE_DEVIATION = 3.2;
  private static final double TERNARY_VARIANCE = 2.0 / 3;
  private static final double LIMB_SIZE = 1.001 * 0x1p49;

  /** Returns the model of the views, which always take the standard primes. */
  public static NoiseModel standard(int ringSize) {
    return new NoiseModel(ringSize, Primes.STANDARD);
  }

  /** Returns the deviation of one coefficient of a fresh encryption's noise. */
  static double freshDeviation(int ringSize) {
    return NOISE_DEVIATION * Math.sqrt(2 * ringSize * TERNARY_VARIANCE);
  }

  public int ringBits() {
    return Integer.numberOfTrailingZeros(ringSize);
  }

  /**
   * Returns the bound on the noise of a range sum. It grows with the ring as fresh noise does, so
   * an honest keeper stays 13 deviations below it or more.
   */
  public double rangeBound(long ciphertexts) {
    return 0x1p13
        * modulus()
        * Math.sqrt(Math.scalb((double) ciphertexts * ringSize, -Planner.MIN_RING_BITS));
  }

  /** In a reconstructed pair, rest and carry each meet a plaintext of N terms of up to t / 2. */
  public double worstPair() {
    return worstDoubled() * ringSize * modulus();
  }

  /** A fresh encryption is doubled, and rest and carry each meet a uniform plaintext. */
  public double honestPair() {
    double fresh = freshDeviation(ringSize) * modulus();
    return DEVIATIONS * 2 * fresh * Math.sqrt(2 * ringSize / 12.0) * modulus();
  }

  /** Returns what a rescaling adds. */
  public double rounding() {
    return 2 * Math.sqrt(ringSize) * modulus();
  }

  /** Relinearising adds the noise of each of the key's digits times a uniform limb. */
  public double honestSwitching() {
    double digits = LIMB_SIZE * Math.sqrt(ringSize * (digits() + 3) / 12.0);
    return DEVIATIONS * NOISE_DEVIATION * digits * modulus();
  }

  /** The mean size of a key's noise is below its deviation, whatever limbs it meets. */
  public double worstSwitching() {
    return NOISE_DEVIATION * ringSize * (digits() + 1) * LIMB_SIZE / 2 * modulus();
  }

  /**
   * Returns the fewest limbs that hold all of a seal's claims about bits beside a flood. A claim is
   * a product of two doubled ciphertexts or smaller, times a number below t.
   */
  public int claimLimbs() {
    double product = ringSize * worstDoubled() * worstDoubled();
    double all = 2.0 * ExactPlanner.MAX_CIPHERTEXTS * modulus() * product + worstSwitching();
    int limbs = ExactPlanner.LEAST_LIMBS;
    while (8 * all >= Math.pow(2, Planner.leastModulusBits(limbs))) {
      limbs++;
    }
    return limbs;
  }

  /** Once the range check has passed, a doubled phase is at most 2 N times its bound. */
  private double worstDoubled() {
    return 2 * ringSize * rangeBound(ExactPlanner.MAX_CIPHERTEXTS);
  }

  /** A key has at most a digit for each limb, and the first is twice as large as the others. */
  private int digits() {
    return Planner.limbsFor(Planner.maxDepth(ringBits()));
  }

  private double modulus() {
    return (double) primes.get(primes.count() - 1).modulus();
  }
}
