package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.IntegerSum;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.query.lower.Factor;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An evaluation's work under one prime.
 *
 * @param schedules by the measure's position. A measure that needs fewer primes has none.
 * @param leaves the sums that are reconstructed anew for each row, to be multiplied
 */
record PrimePlan(
    Target target,
    IntegerSum.Family family,
    Factors factors,
    Map<Integer, Schedule> schedules,
    Set<Step.Linear> leaves,
    Map<Factor, ComparisonTree> trees) {
  /** Takes the schedule of each measure, and aligns those that need the prime with that number. */
  static PrimePlan of(
      int prime,
      Target target,
      IntegerSum.Family family,
      List<Measure> measures,
      List<Schedule> schedules,
      StepBuilder builder) {
    Factors factors = new Factors(family.prime(), family.key().context(), target.limbs());
    PrimePlan plan =
        new PrimePlan(
            target,
            family,
            factors,
            new LinkedHashMap<>(),
            new LinkedHashSet<>(),
            new LinkedHashMap<>());
    for (int at = 0; at < measures.size(); at++) {
      if (prime < measures.get(at).primes()) {
        Schedule schedule = schedules.get(at).under(factors);
        plan.schedules.put(at, schedule);
        Stream.ofNullable(schedule.products()).flatMap(Step::leaves).forEach(plan.leaves::add);
        for (Factor comparison : measures.get(at).comparisons()) {
          plan.trees.computeIfAbsent(
              comparison, absent -> ComparisonTree.of(comparison, builder).under(factors));
        }
      }
    }
    return plan;
  }

  LinearSum newSum() {
    return new LinearSum(family, target.limbs());
  }
}
