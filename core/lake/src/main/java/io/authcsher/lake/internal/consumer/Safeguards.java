package io.authcsher.lake.internal.consumer;

import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.split.Census;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the producers' rules demand of one {@link Fragment}, beyond the choice of its records.
 *
 * @param privacy present if its sums need noise
 */
public record Safeguards(int leastGroup, List<Cohort> cohorts, @Nullable Privacy privacy) {
  /**
   * Some sums of each group that are released together or not at all.
   *
   * @param size their number of records
   */
  public record Cohort(List<Integer> measures, Reading.Sum size, List<Gate> gates) {}

  /** A count of records that the consumer cannot see, and that must reach the least group. */
  public record Gate(Polynomial count, boolean openWhenEmpty) {}

  /**
   * How much noise the sums need.
   *
   * @param shares among how many statistics of the whole query the epsilon is divided
   * @param placements in how many of the fragment's rows one person's values can be
   */
  public record Privacy(
      BigDecimal epsilon, int shares, long placements, List<Census.Statistic> statistics) {}

  /** Returns the safeguards of a fragment in a query that has that many noised statistics. */
  public Safeguards sharedAmong(int shares) {
    return privacy == null
        ? this
        : new Safeguards(
            leastGroup,
            cohorts,
            new Privacy(privacy.epsilon, shares, privacy.placements, privacy.statistics));
  }

  public List<Census.Statistic> noised() {
    return privacy == null ? List.of() : privacy.statistics;
  }

  public Stream<Polynomial> counts() {
    return cohorts.stream().flatMap(cohort -> cohort.gates.stream()).map(Gate::count);
  }
}
