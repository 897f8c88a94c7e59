package io.authcsher.lake.internal.scheme.parameters;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.TagScheme;
import java.util.List;

/** Holds the limits of BGV, and chooses the limbs and primes of the exact views. */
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

  // These hold the sign, and a few columns that are added before the sum.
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
    Primes primes = Primes.STANDARD;
    return primes
        .all()
        .subList(0, Math.min(primes.count(), primes.neededFor((int) Math.ceil(bits))));
  }
}
