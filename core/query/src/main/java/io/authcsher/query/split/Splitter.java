package io.authcsher.query.split;

import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Query;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Sides;
import io.authcsher.query.plan.Sql;

/** Decides, before any work, who computes each part of a query and who learns what. */
public final class Splitter {
  private Splitter() {}

  /**
   * Splits a query that reads a {@link Relation.Scan}.
   *
   * @throws io.authcsher.query.plan.Refusal naming the part that cannot run, and a way around it
   */
  public static Split split(Query query, Engine engine) {
    Pipeline pipeline = Pipeline.of(query.rows());
    Relation.Aggregate aggregate = pipeline.aggregate();
    if (aggregate == null
        && pipeline.scans().size() > 1
        && !pipeline.protectedConditions().isEmpty()) {
      // The application would open every pair of records, where each record once is enough.
      throw Refusal.of(
          Sql.allOf(pipeline.protectedConditions()),
          "it filters the records of several tables",
          "Aggregate, or filter by clear columns.");
    }
    Split split =
        aggregate == null
            ? new RecordSplit(pipeline, engine).split(query)
            : new GroupSplit(pipeline, aggregate, engine).split(query);

    for (Fragment fragment : split.fragments()) {
      if (fragment instanceof Fragment.Protected sums) {
        if (sums.measures().stream().flatMap(Polynomial::factors).anyMatch(Splitter::spansSides)) {
          throw Refusal.ofQuery(
              "it compares protected columns of two different records",
              "Store both values in one table.");
        }
        engine.requireCapacity(sums);
      }
    }
    return split;
  }

  /** The keeper can send the bits of a difference only for two shares of one record. */
  private static boolean spansSides(Factor factor) {
    return factor.columns().map(Sides::sideOf).distinct().count() > 1;
  }
}
