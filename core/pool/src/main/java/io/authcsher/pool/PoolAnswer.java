package io.authcsher.pool;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;

/**
 * Holds an answer over the requester's own records. Its type follows from the {@link PoolQuery}.
 */
public sealed interface PoolAnswer {
  /**
   * Answers {@link PoolQuery#distance}.
   *
   * @param nearest empty if no record is the requester's
   * @param byRecord every own record's distance, or nothing under {@link Scenario#COMPACT}
   */
  record Distance(OptionalInt nearest, Map<UUID, Integer> byRecord) implements PoolAnswer {}

  /**
   * Answers {@link PoolQuery#match}.
   *
   * @param records the own records that match, or nothing under {@link Scenario#COMPACT}
   */
  record Match(boolean matched, List<UUID> records) implements PoolAnswer {}

  /**
   * Answers {@link PoolQuery#sum}. Over no records, everything is zero.
   *
   * @param sums by column, in the layout's order
   */
  record Sum(long count, Map<String, BigDecimal> sums) implements PoolAnswer {}
}
