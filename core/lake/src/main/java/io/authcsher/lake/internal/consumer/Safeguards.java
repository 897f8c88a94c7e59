package io.authcsher.lake.internal.consumer;

import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.split.Census;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists what the producers' rules demand of one {@link TableFragment}, beyond the choice of its
 * records.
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

  /**
   * A test that the consumer cannot make in the clear.
   *
   * @param count passes it by reaching the least group
   * @param unlessNone another count, if there is one, that passes it by being zero
   */
  public record Gate(Polynomial count, @Nullable Polynomial unlessNone) {}

  /**
   * Says how much noise the sums need.
   *
   * @param shares among how many statistics of the whole query the epsilon is divided
   * @param placements in how many of the fragment's rows one person's values can be
   */
  public record Privacy(
      BigDecimal epsilon, int shares, long placements, List<Census.Statistic> statistics) {}

  /** Returns the measures, and the counts that their safeguards add. */
  public static List<Polynomial> withCounts(
      List<Polynomial> measures, @Nullable Safeguards safeguards) {
    return Stream.concat(
            measures.stream(), Stream.ofNullable(safeguards).flatMap(Safeguards::counts))
        .toList();
  }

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
    return cohorts.stream()
        .flatMap(cohort -> cohort.gates.stream())
        .flatMap(gate -> Stream.concat(Stream.of(gate.count), Stream.ofNullable(gate.unlessNone)));
  }
}
