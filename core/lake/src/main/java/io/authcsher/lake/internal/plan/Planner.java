package io.authcsher.lake.internal.plan;

import io.authcsher.he.Context;
import io.authcsher.he.Fold;
import io.authcsher.he.Reconstruction;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.shares.TagScheme;
import java.util.Collections;
import java.util.List;

/** Derives every parameter of a retrieval from the protocol's bounds. */
public final class Planner {
  /** No accepted digit is off by more than this fraction of its range. */
  public static final double PROMISE = 0x1p-24;

  public static final int MAX_PASSES = 64;
  public static final int MIN_RING_BITS = 14;

  private static final int SOUNDNESS_BITS = 64;
  private static final double CAUGHT_ERROR = 0x1p-25;
  private static final double TOLERANCE_PER_GAIN = 0x1p-48;

  // Reconstruction uses two limbs, and a sum needs two more to hold its headroom.
  private static final int BASE_LIMBS = Reconstruction.LIMBS_USED + 2;

  // What the homomorphic encryption standard allows for rings 2^14 to 2^16, at 128 bits.
  private static final int[] SECURE_MODULUS_BITS = {438, 881, 1747};
  private static final int LIMB_BITS = 49;
  private static final int FIRST_AND_SWITCHING_BITS = 1 + 60;

  private Planner() {}

  public static int limbsFor(int depth) {
    return BASE_LIMBS + depth;
  }

  public static int depthOf(int limbs) {
    return limbs - BASE_LIMBS;
  }

  public static int maxDepth(int ringBits) {
    return depthOf(
        (SECURE_MODULUS_BITS[ringBits - MIN_RING_BITS] - FIRST_AND_SWITCHING_BITS) / LIMB_BITS);
  }

  /** The smallest secure ring on which sums can follow that many multiplications. */
  public static Context contextFor(int depth) {
    return Context.of(contextRingBits(depth), limbsFor(depth));
  }

  public static int contextRingBits(int depth) {
    requireDepth(depth);
    int ringBits = MIN_RING_BITS;
    while (depth > maxDepth(ringBits)) {
      ringBits++;
    }
    return ringBits;
  }

  /** Returns a little less than the logarithm of the modulus of that many limbs, on any ring. */
  public static double leastModulusBits(int limbs) {
    return 0.95 + LIMB_BITS * limbs;
  }

  public static void requireDepth(int depth) {
    int most = maxDepth(MIN_RING_BITS + SECURE_MODULUS_BITS.length - 1);
    if (depth < 0 || depth > most) {
      throw new InvalidInputException(
          "The depth must be from 0 to %s, the most that 128-bit security allows.".formatted(most));
    }
  }

  /** The bound on each slot of a range sum, in units of the wire scale. */
  public static double rangeBound(long ciphertexts) {
    return 4 * Math.sqrt((double) ciphertexts);
  }

  /** The bound on each slot of a residual, in units of a digit's range. */
  public static double tolerance(List<Integer> gainBits) {
    return TOLERANCE_PER_GAIN
        * Math.sqrt(gainBits.stream().mapToDouble(bits -> Math.scalb(1.0, 2 * bits)).sum());
  }

  /** The most passes that one seal can soundly cover. */
  public static int passesPerSeal(Context context, int limbs, int stripeDepth) {
    for (int passes = MAX_PASSES; passes >= 1; passes--) {
      if (modulusBitsNeeded(context.ringSize(), stripeDepth, passes) < context.modulusBits(limbs)
          && soundnessBits(context.ringSize(), stripeDepth, passes) >= SOUNDNESS_BITS) {
        return passes;
      }
    }
    throw new InvalidInputException(
        "No seal reaches 64-bit soundness with this key. Read with a greater depth.");
  }

  /** Twice the residual that ciphertexts which pass the range check can reach. */
  static double modulusBitsNeeded(int ringSize, int stripeDepth, int passes) {
    TagScheme tags = TagScheme.forDepth(stripeDepth);
    double doubledPhase =
        4 * rangeBound(2L * passes * (stripeDepth + tags.repetitions())) * ringSize / Math.PI;
    // The hash keys sum to at most the gain, and the tag's two halves each have that weight.
    double weight = Math.scalb(3.0 * passes, tags.gainBits(stripeDepth));
    return log2(2 * doubledPhase * weight) + Fold.RESIDUAL_BITS - 1;
  }

  static double soundnessBits(int ringSize, int stripeDepth, int passes) {
    TagScheme tags = TagScheme.forDepth(stripeDepth);
    double tolerance = tolerance(Collections.nCopies(passes, tags.gainBits(stripeDepth)));
    double oneRepetition = Math.scalb(2 * (2.5 * tolerance / CAUGHT_ERROR + 1), -tags.keyBits());
    return -log2(
        Math.pow(oneRepetition, tags.repetitions()) + Math.pow(2.0 * ringSize, -Fold.RANGE_SUMS));
  }

  private static double log2(double x) {
    return Math.log(x) / Math.log(2);
  }
}
