package io.authcsher.query.split;

/** Says what the producers' rules demand of a query, from the least to the most. */
public enum Restraint {
  NONE,
  /** Only sums are released, and any group may be withheld. */
  SUMS,
  /** The sums have noise too. */
  NOISED_SUMS
}
