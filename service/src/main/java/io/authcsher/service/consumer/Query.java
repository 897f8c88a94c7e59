package io.authcsher.service.consumer;

import io.authcsher.lake.internal.asking.QueryStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One query that the service knows. Only its {@link Desk} changes it. */
final class Query {
  final QueryStore.Asked asked;

  QueryStatus status = QueryStatus.QUEUED;
  QueryStore.@Nullable End end;

  /**
   * Spark has died while this query ran, so it runs alone until it is known whose fault that was.
   */
  volatile boolean suspect;

  int outages;
  Instant notBefore = Instant.MIN;

  Query(QueryStore.Asked asked) {
    this.asked = asked;
  }

  void endWith(QueryStore.End marked) {
    end = marked;
    status = marked.status();
  }

  boolean hasResult() {
    return end != null && end.run() != null;
  }
}
