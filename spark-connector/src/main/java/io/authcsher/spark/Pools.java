package io.authcsher.spark;

import io.authcsher.pool.Pool;
import io.authcsher.spark.internal.companions.PoolJob;
import io.authcsher.spark.internal.session.Sessions;
import org.apache.spark.sql.SparkSession;

/** Searches a {@link Pool} across executors. */
public final class Pools {
  private Pools() {}

  /**
   * Searches as {@link Pool#search} does. A compact request takes 165 MB of each executor's heap,
   * and 126 MB outside it.
   */
  public static byte[] search(SparkSession spark, String location, byte[] request) {
    return Sessions.run(() -> PoolJob.search(spark, location, request));
  }
}
