package io.authcsher.pool;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.pool.internal.message.Question;

/** What a requester asks. The server learns its kind and scenario, but no template or threshold. */
public final class PoolQuery {
  private static final int DEFAULT_BOUND_BITS = 40;

  final Question.Kind kind;
  final byte[] template;
  final int threshold;
  final Scenario scenario;
  final int boundBits;

  private PoolQuery(
      Question.Kind kind, byte[] template, int threshold, Scenario scenario, int boundBits) {
    this.kind = kind;
    this.template = template.clone();
    this.threshold = threshold;
    this.scenario = scenario;
    this.boundBits = boundBits;
  }

  /** The Hamming distance from the template to the nearest own record. */
  public static PoolQuery distance(byte[] template) {
    return new PoolQuery(Question.Kind.DISTANCE, template, 0, Scenario.COMPACT, DEFAULT_BOUND_BITS);
  }

  /** Whether an own record differs from the template in at most that many bits. */
  public static PoolQuery match(byte[] template, int threshold) {
    if (threshold < 0 || threshold >= Byte.SIZE * (long) template.length) {
      throw new InvalidInputException(
          "The threshold is out of range. Give one from 0 to below the template's number of bits.");
    }
    return new PoolQuery(
        Question.Kind.MATCH, template, threshold, Scenario.COMPACT, DEFAULT_BOUND_BITS);
  }

  /** The number of own records, and each column's exact sum over them. */
  public static PoolQuery sum() {
    return new PoolQuery(Question.Kind.SUM, new byte[0], 0, Scenario.COMPACT, DEFAULT_BOUND_BITS);
  }

  /** The default is {@link Scenario#COMPACT}. */
  public PoolQuery withScenario(Scenario chosen) {
    return new PoolQuery(kind, template, threshold, chosen, boundBits);
  }

  /**
   * The chance that any foreign record of the pool counts as an own one is at most two to the minus
   * this. It is from 1 to 64, and 40 by default.
   */
  public PoolQuery withFalseAcceptanceBits(int bits) {
    Question.requireBound(bits);
    return new PoolQuery(kind, template, threshold, scenario, bits);
  }
}
