package io.authcsher.query.plan;

/** Says what becomes of an opened number that its type cannot hold. */
public enum Overflow {
  /** The query fails, as in Spark's ANSI mode. */
  FAIL,
  /** An integer wraps around and a decimal becomes NULL, as outside ANSI mode. */
  WRAP,
  /** The result is NULL, as with try_sum. */
  NULL
}
