package io.authcsher.pool;

/** How an answer is kept clear of other requesters' records. The ordinal is the paper's number. */
public enum Scenario {
  /** One check for the whole pool. A foreign record is detected, and then there is no answer. */
  DETECT,
  /** A result for each record, computed with the key that it carries. */
  KEY_PER_RECORD,
  /** A result for each record, computed with the request's key. */
  KEY_PER_REQUEST,
  /** One result, which does not tell which records gave it. It takes far longer. */
  COMPACT
}
