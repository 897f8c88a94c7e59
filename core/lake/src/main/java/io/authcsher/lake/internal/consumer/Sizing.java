package io.authcsher.lake.internal.consumer;

import io.authcsher.he.Primes;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.consumer.evaluate.Chunks;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.release.Flooding;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The primes and limbs that a fragment is computed with on one ring.
 *
 * @param measures the fragment's, each with as many of these primes as it needs
 */
record Sizing(NoiseModel model, int limbs, List<Measure> measures) {
  /** Returns the sizing under the standard primes, which the measures must have been made for. */
  static Optional<Sizing> standard(
      List<Measure> measures, Columns columns, int ringSize, double coefficients) {
    return of(measures, columns, NoiseModel.standard(ringSize), coefficients);
  }

  /**
   * Tries every size of prime, and returns the sizings from the least traffic up.
   *
   * @param summed the most records that one sum can have
   */
  static List<Sizing> all(
      List<Measure> measures, Columns columns, int ringSize, double coefficients, long summed) {
    List<Sizing> found = new ArrayList<>();
    Set<List<Integer>> tried = new HashSet<>();
    for (Primes primes : Primes.sizes().toList()) {
      List<Measure> sized =
          measures.stream()
              .map(measure -> measure.withPrimes(primes.neededFor(measure.bitsFor(summed, 0))))
              .toList();
      List<Integer> counts = sized.stream().map(Measure::primes).toList();
      // Larger primes only add noise, unless a measure needs fewer of them.
      if (primes.equals(Primes.STANDARD)
          || (Collections.max(counts) <= primes.count()
              && sized.stream().allMatch(measure -> Chunks.fitsInMemory(measure, columns))
              && tried.add(counts))) {
        of(sized, columns, new NoiseModel(ringSize, primes), coefficients).ifPresent(found::add);
      }
    }
    found.sort(
        Comparator.comparingInt(each -> each.limbs * Chunks.ciphertextsOf(each.measures, columns)));
    return found;
  }

  boolean fits(KeyInfo key) {
    return key.ringBits() == model.ringBits() && key.depth() >= Planner.depthOf(limbs);
  }

  private static Optional<Sizing> of(
      List<Measure> measures, Columns columns, NoiseModel model, double coefficients) {
    return Flooding.limbsFor(measures, columns, model, coefficients).stream()
        .mapToObj(limbs -> new Sizing(model, limbs, measures))
        .findFirst();
  }
}
