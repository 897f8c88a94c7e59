package io.authcsher.lake.internal.value;

/**
 * Which {@link Twins} a job needs of one column, where its read names no precision.
 *
 * @param squares whether the exact twin must have room for a variance
 * @param combined whether it must have room for the records that a union or a join brings into the
 *     same aggregate
 */
public record Demand(boolean approximate, boolean exact, boolean squares, boolean combined) {
  public static final Demand APPROXIMATE = new Demand(true, false, false, false);
  public static final Demand EXACT = new Demand(false, true, false, false);

  /** A job that nobody has analysed may do anything with a column. */
  public static final Demand UNKNOWN = new Demand(true, true, true, false);

  public Demand and(Demand other) {
    return new Demand(
        approximate || other.approximate,
        exact || other.exact,
        squares || other.squares,
        combined || other.combined);
  }
}
