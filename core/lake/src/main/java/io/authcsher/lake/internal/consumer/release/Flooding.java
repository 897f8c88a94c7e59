package io.authcsher.lake.internal.consumer.release;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.consumer.arrange.Packing;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.evaluate.Noise;
import io.authcsher.lake.internal.consumer.evaluate.Schedule;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import java.util.List;
import java.util.OptionalInt;

/**
 * Decides how many limbs a query's ciphertexts need, so that its results can be flooded. The flood
 * takes a fixed share of the modulus. It must exceed the honest noise by 40 bits, plus the
 * logarithm of the number of coefficients that are released.
 */
public final class Flooding {
  private static final double STATISTICAL_SECURITY = 0x1p40;

  private Flooding() {}

  /**
   * Returns the fewest limbs that suffice on a ring, or nothing if that ring has too few.
   *
   * @param slots the number of records, plus a ciphertext's worth for each batch
   */
  public static OptionalInt limbsFor(
      List<Measure> measures, Columns columns, int ringBits, double slots) {
    int ringSize = 1 << ringBits;
    List<Measure> encrypted = measures.stream().filter(Measure::isEncrypted).toList();
    List<Schedule> schedules =
        encrypted.stream().map(measure -> Schedule.of(measure, columns, ringSize)).toList();
    List<Noise> noises = schedules.stream().map(each -> each.noise(columns, ringSize)).toList();
    // A ciphertext of r rows has sqrt(r) times a row's noise. Over the cheapest packing, those
    // roots add up to at most one and a half for each ciphertext's worth of slots.
    double coefficients = 1.5 * slots;
    int most = Planner.limbsFor(Planner.maxDepth(ringBits));
    for (int limbs = ExactPlanner.LEAST_LIMBS; limbs <= most; limbs++) {
      double exposure = 0;
      for (int at = 0; at < encrypted.size(); at++) {
        int left = limbs - schedules.get(at).dropped();
        double bits = Planner.leastModulusBits(left);
        Noise noise = noises.get(at);
        boolean fits = noise.summed(Packing.MAX_DEPTH).worst() < Math.pow(2, bits) / 8;
        exposure +=
            fits
                ? encrypted.get(at).primes()
                    * noise.honest()
                    / IntegerScheme.ALL.get(0).floodSize(bits)
                : Double.POSITIVE_INFINITY;
      }
      if (exposure * coefficients * STATISTICAL_SECURITY <= 1) {
        return OptionalInt.of(limbs);
      }
    }
    return OptionalInt.empty();
  }
}
