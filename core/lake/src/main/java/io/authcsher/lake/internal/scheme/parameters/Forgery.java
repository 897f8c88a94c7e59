package io.authcsher.lake.internal.scheme.parameters;

import io.authcsher.he.Fold;
import io.authcsher.lake.internal.scheme.shares.TagScheme;

/**
 * Bounds the chance that a CKKS seal accepts a wrong value, by the steps of docs/spec/soundness.md.
 */
public final class Forgery {
  /**
   * The most that a slot of an encoded vector of weights is off by, as a share of the largest
   * weight. This is a measured figure with a margin, and not a proven one.
   */
  public static final double WEIGHT_ERROR = 0x1p-58;

  // A digit is a rest and a carry, so each may hold half of the promised error.
  private static final double CAUGHT_ERROR = Planner.PROMISE / 2;

  // The rounding of the consumer's offsets changes a residual by less than this share of its bound.
  private static final double OFFSET_ERROR = 1.0 / 8;

  private Forgery() {}

  /**
   * Returns the chance for the keeper's best choice of its largest slot. A larger one amplifies the
   * weights' errors more, and passes the range sums less often.
   */
  static double chance(SealShape seal) {
    int rotations = 2 * seal.ringSize();
    // A ciphertext beyond the largest slot may wrap a residual, but only one rotation hides it.
    double worst = Math.pow(1.0 / rotations, Fold.RANGE_SUMS);
    for (int fewest = 2; fewest <= seal.ringSize(); fewest *= 2) {
      // A round covers the slots that between this many rotations and twice as many hide.
      double unnoticed = Math.pow(2.0 * fewest / rotations, Fold.RANGE_SUMS);
      double matched = oneRepetition(seal, largestSlot(seal, fewest));
      worst = Math.max(worst, unnoticed * Math.pow(matched, seal.tags().repetitions()));
    }
    return worst;
  }

  /** Returns twice the largest coefficient that bounded ciphertexts can give a residual. */
  static double modulusNeeded(SealShape seal) {
    double weights = 3 * seal.passes() * seal.gain();
    return Math.scalb(2 * weights * largestSlot(seal, 2), Fold.RESIDUAL_BITS);
  }

  /** Returns the largest slot that so many of its rotations can keep within the range bound. */
  private static double largestSlot(SealShape seal, int rotations) {
    return seal.rangeBound() / Math.sin((rotations - 1) * Math.PI / (2 * seal.ringSize()));
  }

  /** Returns the share of one hash key's values that keep a wrong slot within the tolerance. */
  private static double oneRepetition(SealShape seal, double largestSlot) {
    // A batched key changes one vector of signs. An unbatched record can be in every pass, and each
    // pass has a vector of signs and two of keys.
    double encodedWeights =
        seal.gain() * (seal.tags() == TagScheme.BATCHED ? 1 : 2 * seal.passes());
    double window =
        seal.tolerance() * (1 + OFFSET_ERROR) + WEIGHT_ERROR * encodedWeights * largestSlot;
    double keysForOneSign = Math.floor(2 * window / CAUGHT_ERROR) + 1;
    return Math.min(1, Math.scalb(2 * keysForOneSign, -seal.tags().keyBits()));
  }
}
