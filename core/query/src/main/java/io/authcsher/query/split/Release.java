package io.authcsher.query.split;

/**
 * Says how much a result that leaves the consumer may disclose. Each value includes those before
 * it.
 */
public enum Release {
  /** The application may learn only the rows of the result, and what they are computed from. */
  SELECTED,
  /** The application may also learn the groups, keys and sums that the result leaves out. */
  GROUPS,
  /** The application may also learn the records and the operands that the result leaves out. */
  RECORDS
}
