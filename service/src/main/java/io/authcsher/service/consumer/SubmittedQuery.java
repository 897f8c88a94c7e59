package io.authcsher.service.consumer;

import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One query that the service knows. Its {@link Desk} guards its state. */
final class SubmittedQuery {
  final QueryStore.Asked asked;

  QueryStatus status = QueryStatus.QUEUED;
  QueryStore.@Nullable End end;

  /**
   * After Spark has died under this query, it runs alone for this long, to show whose fault that
   * was. Only the dispatcher uses it.
   */
  Duration trial = Duration.ZERO;

  int outages;
  Instant notBefore = Instant.MIN;

  SubmittedQuery(QueryStore.Asked asked) {
    this.asked = asked;
  }

  void endWith(QueryStore.End marked) {
    end = marked;
    status = marked.status();
  }

  boolean isSuspect() {
    return !trial.isZero();
  }

  boolean hasResult() {
    return end != null && end.run() != null;
  }
}
