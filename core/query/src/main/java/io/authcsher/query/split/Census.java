package io.authcsher.query.split;

import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Reading;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Holds what a producer's rule must know about the groups of a fragment.
 *
 * @param cohorts one for each combination of values of the protected keys
 */
public record Census(List<Cohort> cohorts, List<Statistic> statistics) {
  /**
   * The records of a group that make one row of the answer.
   *
   * @param members 1 for those records, and 0 for the group's others
   * @param subsets the same for each part of them that some sum treats apart from the rest
   * @param size their number
   * @param measures the positions of the row's sums
   */
  public record Cohort(
      Polynomial members, List<Polynomial> subsets, Reading.Sum size, List<Integer> measures) {}

  /**
   * One thing that is added up in every cohort.
   *
   * @param value what a record adds to the sum of its cohort, unless it adds nothing
   */
  public record Statistic(String phrase, Polynomial value, List<Reading.Sum> sums) {}

  /** Returns the polynomials that count records. */
  public Stream<Polynomial> counts() {
    return cohorts.stream()
        .flatMap(cohort -> Stream.concat(Stream.of(cohort.members), cohort.subsets.stream()));
  }

  Stream<Polynomial> polynomials() {
    return Stream.concat(counts(), statistics.stream().map(Statistic::value));
  }

  Census map(UnaryOperator<Polynomial> change) {
    return new Census(
        cohorts.stream()
            .map(
                cohort ->
                    new Cohort(
                        change.apply(cohort.members),
                        cohort.subsets.stream().map(change).toList(),
                        cohort.size,
                        cohort.measures))
            .toList(),
        statistics.stream()
            .map(each -> new Statistic(each.phrase, change.apply(each.value), each.sums))
            .toList());
  }
}
