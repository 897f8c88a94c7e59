package io.authcsher.query.split;

import io.authcsher.query.plan.Query;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import java.util.List;

/** Decides, before any work, who computes each part of a query and who learns what. */
public final class Splitter {
  private Splitter() {}

  /**
   * Splits a query that reads a {@link Relation.Scan}.
   *
   * @throws io.authcsher.query.plan.Refusal naming the part that cannot run, and a way around it
   */
  public static Split split(Query query, Engine engine, Restraint restraint) {
    Pipeline pipeline = Pipeline.of(query.rows());
    Relation.Aggregate aggregate = pipeline.aggregate();
    if (aggregate == null) {
      if (restraint != Restraint.NONE) {
        throw Refusal.ofQuery("a rule allows no records", "Aggregate them.");
      }
      Joins.refuseDroppedPairs(pipeline);
    }
    Split split =
        aggregate == null
            ? new RecordSplit(pipeline, engine).split(query)
            : new GroupSplit(pipeline, aggregate, engine, restraint).split(query);
    List<Fragment> fragments =
        split.fragments().stream()
            .map(each -> each instanceof Fragment.Protected sums ? runnable(sums, engine) : each)
            .toList();
    return new Split(
        fragments, split.rows(), split.outputs(), split.disclosure(), split.excesses());
  }

  private static Fragment runnable(Fragment.Protected given, Engine engine) {
    Joins.refuseComparisonsAcross(given.measures());
    Fragment.Protected sums = Joins.withClearMatches(given);
    engine.requireCapacity(sums);
    return sums;
  }
}
