package io.authcsher.lake.internal.consumer.release;

import io.authcsher.lake.internal.consumer.arrange.Packing;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.evaluate.Noise;
import io.authcsher.lake.internal.consumer.evaluate.Schedule;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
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
   * Returns the most coefficients that a measure releases under one prime. A ciphertext of r rows
   * has sqrt(r) times a row's noise, so each of its coefficients counts that many times.
   *
   * @param batches the most that the records are cut into, each of which may end in a short row
   */
  public static double coefficientsOf(long records, double batches, boolean oneGroup, int slots) {
    double rows = (double) records / slots + batches;
    // One group takes one ciphertext in each batch. Over the cheapest packing of any groups, the
    // roots add up to at most one and a half for each row.
    return slots * (oneGroup ? Math.sqrt(batches * rows) : 1.5 * rows);
  }

  /** Returns the fewest limbs that suffice on a ring, or nothing if that ring has too few. */
  public static OptionalInt limbsFor(
      List<Measure> measures, Columns columns, NoiseModel model, double coefficients) {
    List<Measure> encrypted = measures.stream().filter(Measure::isEncrypted).toList();
    List<Schedule> schedules =
        encrypted.stream().map(measure -> Schedule.of(measure, columns, model)).toList();
    List<Noise> noises = schedules.stream().map(each -> each.noise(columns, model)).toList();
    boolean compares = encrypted.stream().anyMatch(measure -> !measure.comparisons().isEmpty());
    int least = compares ? model.claimLimbs() : ExactPlanner.LEAST_LIMBS;
    int most = Planner.limbsFor(Planner.maxDepth(model.ringBits()));
    for (int limbs = least; limbs <= most; limbs++) {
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
                    / model.primes().get(0).floodSize(bits)
                : Double.POSITIVE_INFINITY;
      }
      if (exposure * coefficients * STATISTICAL_SECURITY <= 1) {
        return OptionalInt.of(limbs);
      }
    }
    return OptionalInt.empty();
  }
}
