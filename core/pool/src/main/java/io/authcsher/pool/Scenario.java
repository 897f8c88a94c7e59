package io.authcsher.pool;

/**
 * Says how an answer is kept clear of other requesters' records. The ordinal is the paper's number.
 */
public enum Scenario {
  /** The whole pool is checked once. If it holds a foreign record, there is no answer. */
  DETECT,
  /** Each record gives a result, which is computed with the key that the record carries. */
  KEY_PER_RECORD,
  /** Each record gives a result, which is computed with the request's key. */
  KEY_PER_REQUEST,
  /**
   * The pool gives one result, which does not tell which records went into it. It takes far longer.
   */
  COMPACT
}
