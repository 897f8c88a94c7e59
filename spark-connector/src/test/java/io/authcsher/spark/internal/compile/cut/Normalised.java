package io.authcsher.spark.internal.compile.cut;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Gives the tests of other packages a plan in the shape that is cut. */
public final class Normalised {
  private Normalised() {}

  public static LogicalPlan of(LogicalPlan analysed) {
    return Normaliser.normalise(analysed);
  }
}
