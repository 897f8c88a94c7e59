package io.authcsher.lake.internal.scheme.parameters;

import io.authcsher.he.Fold;
import io.authcsher.he.Loop;

/**
 * Bounds the chance that a CKKS seal rejects an honest keeper, by the model in
 * docs/spec/soundness.md.
 */
public final class HonestRejection {
  /** The deviation of the keeper's rounding in a slot is measured to be below this. */
  public static final double ENCODING_DEVIATION = Math.sqrt(0x1p-105);

  /** Partly filled rows round alike, and the mean error of a slot is measured to be below this. */
  public static final double ENCODING_BIAS = 0x1p-52;

  private static final int DIRECTIONS = 32;
  private static final double SCALE_STEP = 0.125;
  private static final int SCALE_STEPS = 400;

  private HonestRejection() {}

  /** Returns the deviation of a fresh encryption's noise in a slot, over all keys. */
  public static double encryptionDeviation(int ringSize) {
    return Math.scalb(NoiseModel.freshDeviation(ringSize) * Math.sqrt(ringSize), -Loop.SEND_BITS);
  }

  static double chance(SealShape seal) {
    double slots = seal.ringSize() / 2.0;
    return Math.min(
        1,
        slots
            * (Fold.RANGE_SUMS * ofRangeSlot(seal)
                + seal.tags().repetitions() * ofResidualSlot(seal)));
  }

  /** The slot is a sum of randomly rotated numbers of at most 1/2, bounded in each direction. */
  private static double ofRangeSlot(SealShape seal) {
    double reach = seal.rangeBound() * Math.cos(Math.PI / DIRECTIONS);
    return DIRECTIONS * Math.exp(-4 * reach * reach / (double) seal.ciphertexts());
  }

  /**
   * The slot is Gaussian under any one key. But the key scales each slot's encryption noise by a
   * factor with a gamma distribution, which gives the slot a much longer tail.
   */
  private static double ofResidualSlot(SealShape seal) {
    // The shares weigh up to three gains in a pass, and the offsets' rounding counts as a fourth.
    double room = seal.tolerance() - 4 * seal.passes() * seal.gain() * ENCODING_BIAS;
    if (room <= 0) {
      return 1;
    }
    double weight = seal.gain() * Math.sqrt(seal.passes() * (2 + 0.5 / seal.depth()));
    double encryption = Math.pow(weight * encryptionDeviation(seal.ringSize()) / room, 2);
    double encoding = Math.pow(weight * ENCODING_DEVIATION / room, 2);
    double chance = keysAbove(SCALE_STEPS * SCALE_STEP);
    for (int step = 1; step <= SCALE_STEPS; step++) {
      double scale = step * SCALE_STEP;
      chance +=
          (keysAbove(scale - SCALE_STEP) - keysAbove(scale))
              * Math.exp(-1 / (scale * encryption + encoding));
    }
    return chance;
  }

  /** Returns the share of keys that scale the variance of a given slot by more than that. */
  private static double keysAbove(double scale) {
    return (1 + 2 * scale) * Math.exp(-2 * scale);
  }
}
