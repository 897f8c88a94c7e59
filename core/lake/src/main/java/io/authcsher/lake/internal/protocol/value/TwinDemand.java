package io.authcsher.lake.internal.protocol.value;

/**
 * Says which {@link Twins} a job needs of one column, where its read names no precision.
 *
 * @param squares whether the exact twin must have room for a variance
 * @param combined whether it must have room for the records that a union or a join brings into the
 *     same aggregate
 */
public record TwinDemand(boolean approximate, boolean exact, boolean squares, boolean combined) {
  public static final TwinDemand APPROXIMATE = new TwinDemand(true, false, false, false);
  public static final TwinDemand EXACT = new TwinDemand(false, true, false, false);

  /** A job that nobody has analysed may do anything with a column. */
  public static final TwinDemand UNKNOWN = new TwinDemand(true, true, true, false);

  public TwinDemand and(TwinDemand other) {
    return new TwinDemand(
        approximate || other.approximate,
        exact || other.exact,
        squares || other.squares,
        combined || other.combined);
  }
}
