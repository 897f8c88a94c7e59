package io.authcsher.query.lower;

import io.authcsher.query.plan.Expression;
import java.time.ZoneId;

/** Evaluates constant expressions while a query is planned. In the product, Spark does that. */
public interface Folder {
  /**
   * Returns a literal if the clear expression is constant, and otherwise the expression itself.
   *
   * @throws io.authcsher.query.plan.Refusal if it is constant and fails
   */
  Expression fold(Expression clear);

  /** Returns the zone in which a timestamp is cast to a date. */
  ZoneId timeZone();
}
