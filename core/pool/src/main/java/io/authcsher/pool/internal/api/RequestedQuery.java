package io.authcsher.pool.internal.api;

import io.authcsher.pool.PoolQuery;
import io.authcsher.pool.Scenario;
import io.authcsher.pool.internal.message.Question;

/** Implements {@link PoolQuery}. It is no record, since that would print its threshold. */
final class RequestedQuery extends PoolQuery {
  private static final int DEFAULT_BOUND_BITS = 40;

  final Question.Kind kind;
  final byte[] template;
  final int threshold;
  final Scenario scenario;
  final int boundBits;

  RequestedQuery(Question.Kind kind, byte[] template, int threshold) {
    this(kind, template, threshold, Scenario.COMPACT, DEFAULT_BOUND_BITS);
  }

  private RequestedQuery(
      Question.Kind kind, byte[] template, int threshold, Scenario scenario, int boundBits) {
    this.kind = kind;
    this.template = template.clone();
    this.threshold = threshold;
    this.scenario = scenario;
    this.boundBits = boundBits;
  }

  @Override
  public PoolQuery withScenario(Scenario chosen) {
    return new RequestedQuery(kind, template, threshold, chosen, boundBits);
  }

  @Override
  public PoolQuery withFalseAcceptanceBits(int bits) {
    Question.requireBound(bits);
    return new RequestedQuery(kind, template, threshold, scenario, bits);
  }
}
