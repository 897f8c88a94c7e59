package io.authcsher.lake.internal.scheme.parameters;

import io.authcsher.he.Context;
import io.authcsher.he.Reconstruction;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.scheme.shares.TagScheme;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Derives every parameter of a retrieval from the protocol's bounds. */
public final class Planner {
  /** No accepted digit is off by more than this fraction of its range. */
  public static final double PROMISE = 0x1p-24;

  public static final int MAX_PASSES = 64;
  public static final int MIN_RING_BITS = 14;

  // Neither a forgery nor the rejection of an honest keeper may be as likely as this.
  private static final double WORST_CHANCE = 0x1p-64;
  private static final double TOLERANCE_PER_GAIN = 0x1p-46;

  // Every pass asks, and the chances take a millisecond to compute.
  private static final Map<SealShape, Boolean> IS_SAFE = new ConcurrentHashMap<>();

  // Reconstruction uses two limbs, and a sum needs two more to hold its headroom.
  private static final int BASE_LIMBS = Reconstruction.LIMBS_USED + 2;

  // This is what the homomorphic encryption standard allows for rings 2^14 to 2^16, at 128 bits.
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

  /** Returns the smallest secure ring on which sums can follow that many multiplications. */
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

  /** Returns the bound on each slot of a range sum, in units of the wire scale. */
  public static double rangeBound(long ciphertexts) {
    return 4 * Math.sqrt((double) ciphertexts);
  }

  /**
   * Returns the bound on each slot of a residual, in units of a digit's range. It grows with an
   * honest keeper's noise, up to what the hash keys can afford.
   */
  public static double tolerance(TagScheme tags, List<Integer> gainBits) {
    double gain = Math.sqrt(gainBits.stream().mapToDouble(bits -> Math.scalb(1.0, 2 * bits)).sum());
    return Math.min(TOLERANCE_PER_GAIN * gain, tags == TagScheme.BATCHED ? 0x1p-21 : 0x1p-25);
  }

  /** Returns the most passes that one CKKS seal may cover, and throws if even one is too many. */
  public static int passesPerSeal(Context context, int limbs, int stripeDepth) {
    return passesPerSeal(context.ringSize(), context.modulusBits(limbs), stripeDepth);
  }

  static int passesPerSeal(int ringSize, double modulusBits, int stripeDepth) {
    int passes = 0;
    while (passes < MAX_PASSES
        && fits(new SealShape(ringSize, stripeDepth, passes + 1), modulusBits)) {
      passes++;
    }
    if (passes == 0) {
      throw new InvalidInputException(
          "No seal reaches 64-bit soundness with this key. Read with a greater depth.");
    }
    return passes;
  }

  private static boolean fits(SealShape seal, double modulusBits) {
    return Math.log(Forgery.modulusNeeded(seal)) / Math.log(2) < modulusBits
        && IS_SAFE.computeIfAbsent(
            seal,
            shape ->
                Forgery.chance(shape) < WORST_CHANCE
                    && HonestRejection.chance(shape) < WORST_CHANCE);
  }
}
