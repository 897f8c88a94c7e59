package io.authcsher.pool;

/**
 * Says what a requester asks. The server learns its kind and scenario, but no template or
 * threshold.
 */
public interface PoolQuery {
  /** Asks for the Hamming distance from the template to the nearest own record. */
  static PoolQuery distance(byte[] template) {
    return LoadedProvider.get().distance(template);
  }

  /** Asks whether an own record differs from the template in at most that many bits. */
  static PoolQuery match(byte[] template, int threshold) {
    return LoadedProvider.get().match(template, threshold);
  }

  /** Asks for the number of own records, and each column's exact sum over them. */
  static PoolQuery sum() {
    return LoadedProvider.get().sum();
  }

  /** Returns this query in another scenario. The default is {@link Scenario#COMPACT}. */
  PoolQuery withScenario(Scenario chosen);

  /**
   * Returns this query with another bound. The chance that any foreign record counts as an own one
   * is at most two to the minus that many bits. They are from 1 to 64, and 40 by default.
   */
  PoolQuery withFalseAcceptanceBits(int bits);
}
