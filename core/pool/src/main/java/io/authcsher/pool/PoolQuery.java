package io.authcsher.pool;

/**
 * Says what a requester asks. The server learns its kind and scenario, but no template or
 * threshold.
 */
public abstract class PoolQuery {
  /** Programs get instances from the library, and do not extend this class. */
  protected PoolQuery() {}

  /** Asks for the Hamming distance from the template to the nearest own record. */
  public static PoolQuery distance(byte[] template) {
    return LoadedProvider.get().distance(template);
  }

  /** Asks whether an own record differs from the template in at most that many bits. */
  public static PoolQuery match(byte[] template, int threshold) {
    return LoadedProvider.get().match(template, threshold);
  }

  /** Asks for the number of own records, and each column's exact sum over them. */
  public static PoolQuery sum() {
    return LoadedProvider.get().sum();
  }

  /** Returns this query in another scenario. The default is {@link Scenario#COMPACT}. */
  public abstract PoolQuery withScenario(Scenario chosen);

  /**
   * Returns this query with another bound. The chance that any foreign record counts as an own one
   * is at most two to the minus that many bits. They are from 1 to 64, and 40 by default.
   */
  public abstract PoolQuery withFalseAcceptanceBits(int bits);
}
