package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.internal.common.crypto.DiscreteLaplace;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.crypto.UniformResidues;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.release.Veil;
import io.authcsher.lake.internal.protocol.piece.CountLock;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.split.Census;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds to a fragment's measures what its {@link Safeguards} need, and sizes their noise. */
final class VeilPlanner {
  /** All sums of a row are within their margins, but for this chance. */
  private static final double OUTSIDE_MARGINS = 0.05;

  /** A row of fewer records than the least group shows with half of this chance. */
  private static final double OVER_THRESHOLD = 0.002;

  private static final double WRAPPING_AROUND = 0x1p-64;

  private final Safeguards safeguards;
  private final List<ClearInput> inputs;
  private final Columns columns;
  private final List<Measure> measures;
  private final long[] multipliers =
      new UniformResidues(CountLock.PRIME).next(CountLock.LABEL_WIDTH);
  private final Map<Integer, DiscreteLaplace> noises = new HashMap<>();
  private final Map<Integer, Integer> labelsOfNone = new HashMap<>();
  private final List<Listing.Cohort> cohorts = new ArrayList<>();
  private int rows = -1;

  VeilPlanner(
      Safeguards safeguards,
      List<ClearInput> inputs,
      Columns columns,
      List<Measure> given,
      long records) {
    this.safeguards = safeguards;
    this.inputs = inputs;
    this.columns = columns;
    this.measures = new ArrayList<>(given);
    Safeguards.Privacy privacy = safeguards.privacy();
    if (privacy != null) {
      privacy.statistics().forEach(statistic -> sizeNoise(statistic, privacy));
      noises.forEach(
          (at, noise) ->
              measures.set(
                  at,
                  measures
                      .get(at)
                      .withRoomFor(records, noise.margin(WRAPPING_AROUND).doubleValue())));
    }
    for (Safeguards.Cohort cohort : safeguards.cohorts()) {
      cohorts.add(
          new Listing.Cohort(
              cohort.measures(),
              cohort.gates().stream().map(this::addLock).toList(),
              privacy == null ? null : thresholdOf(cohort.size())));
    }
    if (safeguards.counts().findAny().isPresent()) {
      rows = measures.size();
      measures.add(Measure.of(Polynomial.ONE, columns, inputs, records));
    }
  }

  List<Measure> measures() {
    return measures;
  }

  List<Listing.Cohort> cohorts() {
    return cohorts;
  }

  Veil veil() {
    return new Veil(
        Secret.generate(), safeguards.leastGroup(), multipliers, labelsOfNone, rows, noises);
  }

  double marginOf(int measure) {
    Safeguards.Privacy privacy = safeguards.privacy();
    return privacy == null
        ? 0
        : marginOf(measure, OUTSIDE_MARGINS / privacy.statistics().size()).doubleValue();
  }

  private BigDecimal marginOf(int measure, double chance) {
    DiscreteLaplace noise = noises.get(measure);
    return noise == null
        ? BigDecimal.ZERO
        : new BigDecimal(noise.margin(chance)).multiply(unitOf(measure));
  }

  private void sizeNoise(Census.Statistic statistic, Safeguards.Privacy privacy) {
    BigDecimal change =
        new Sensitivity(columns, inputs)
            .of(statistic)
            .multiply(BigDecimal.valueOf(privacy.placements()))
            .multiply(BigDecimal.valueOf(privacy.shares()));
    if (change.signum() == 0) {
      return;
    }
    for (Reading.Sum sum : statistic.sums()) {
      BigDecimal unit = unitOf(sum.measure()).multiply(sum.factor().abs());
      noises.merge(
          sum.measure(),
          DiscreteLaplace.ofScale(change, privacy.epsilon().multiply(unit)),
          (a, b) -> a.isWiderThan(b) ? a : b);
    }
  }

  private Listing.Threshold thresholdOf(Reading.Sum size) {
    return new Listing.Threshold(
        size.measure(),
        size.factor(),
        marginOf(size.measure(), OVER_THRESHOLD)
            .multiply(size.factor().abs())
            .add(BigDecimal.valueOf(safeguards.leastGroup())));
  }

  private int addLock(Safeguards.Gate gate) {
    int lock = addLabel(gate.count());
    Polynomial none = gate.unlessNone();
    if (none != null) {
      labelsOfNone.put(lock, none.equals(gate.count()) ? lock : addLabel(none));
    }
    return lock;
  }

  /**
   * Adds the measures of a lock's label, and returns the position of the first. They are meant to
   * wrap around their one prime.
   */
  private int addLabel(Polynomial counted) {
    int first = measures.size();
    Measure count = Measure.of(counted, columns, inputs, 1);
    if (count.decimals() != 0 || count.binaryPlaces() != 0 || !count.isEncrypted()) {
      throw new IllegalArgumentException("a gate is an encrypted count");
    }
    for (long multiplier : multipliers) {
      measures.add(count.times(BigInteger.valueOf(multiplier)).withPrimes(1));
    }
    return first;
  }

  private BigDecimal unitOf(int measure) {
    return Sensitivity.unit(measures.get(measure).decimals(), measures.get(measure).binaryPlaces());
  }
}
