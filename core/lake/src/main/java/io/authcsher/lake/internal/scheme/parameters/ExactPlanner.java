package io.authcsher.lake.internal.scheme.parameters;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.TagScheme;
import java.util.List;

/** BGV's parameters. Noise here is the size of the largest coefficient of a phase. */
public final class ExactPlanner {
  /** A product must leave this much of the modulus free, for flooding. */
  public static final double FLOODING_ROOM = 0x1p42;

  /** A total's flood must exceed the bound on its noise by at least this much. */
  public static final double LEAST_FLOODING = 0x1p20;

  /** A reconstructed sum or a check needs this many limbs, with room to flood it. */
  public static final int LEAST_LIMBS = Planner.limbsFor(0);

  /** One set of range sums covers at most this many ciphertexts. */
  public static final int MAX_CIPHERTEXTS =
      2 * Planner.MAX_PASSES * (Stripe.MAX_DEPTH + TagScheme.BATCHED.repetitions());

  private static final double MODULUS =
      (double) IntegerScheme.ALL.get(IntegerScheme.ALL.size() - 1).modulus();
  private static final double NOISE_DEVIATION = 3.2;
  private static final double TERNARY_VARIANCE = 2.0 / 3;
  // This leaves room for the sign, and for adding a few columns before the sum.
  private static final int SPARE_BITS = 4;

  private ExactPlanner() {}

  /** Products need one limb more than in CKKS. */
  public static int limbsFor(int depth) {
    return Planner.limbsFor(depth == 0 ? 0 : depth + 1);
  }

  /**
   * Returns enough moduli for the sum, over all records, of a product of one more factor than the
   * depth.
   */
  public static List<IntegerScheme> schemesFor(long records, double magnitude, int depth) {
    double bits =
        (Math.log((double) records + 1) + (depth + 1) * Math.log(magnitude + 1)) / Math.log(2)
            + SPARE_BITS;
    return IntegerScheme.ALL.subList(
        0, Math.min(IntegerScheme.ALL.size(), (int) Math.ceil(bits / IntegerScheme.MODULUS_BITS)));
  }

  /**
   * Returns the bound on the noise of a range sum. It grows with the ring as fresh noise does, so
   * an honest keeper stays 13 deviations below it or more.
   */
  public static double rangeBound(int ringSize, long ciphertexts) {
    return 0x1p13
        * MODULUS
        * Math.sqrt(Math.scalb((double) ciphertexts * ringSize, -Planner.MIN_RING_BITS));
  }

  /**
   * Returns the most that one reconstructed pair can hold once the range check has passed. A
   * doubled phase is then at most 2 N times the bound, and rest and carry each meet a plaintext of
   * N terms of t / 2.
   */
  public static double pairNoise(int ringSize) {
    return 2 * rangeBound(ringSize, MAX_CIPHERTEXTS) * ringSize * ringSize * MODULUS;
  }

  /**
   * Returns eight deviations of one reconstructed pair from an honest keeper. A fresh encryption's
   * noise has two products of N terms, and is doubled. Rest and carry each meet a uniform
   * plaintext.
   */
  public static double honestPairNoise(int ringSize) {
    double fresh = freshDeviation(ringSize) * MODULUS;
    return 8 * 2 * fresh * Math.sqrt(2 * ringSize / 12.0) * MODULUS;
  }

  /** Returns the deviation of one coefficient of a fresh encryption's noise. */
  static double freshDeviation(int ringSize) {
    return NOISE_DEVIATION * Math.sqrt(2 * ringSize * TERNARY_VARIANCE);
  }

  /** Returns eight deviations of what a rescaling or a key switch adds. */
  public static double roundingNoise(int ringSize) {
    return 2 * Math.sqrt(ringSize) * MODULUS;
  }
}
