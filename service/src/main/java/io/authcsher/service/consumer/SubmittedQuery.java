package io.authcsher.service.consumer;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One query that the service knows. Its {@link Desk} guards its state. */
final class SubmittedQuery {
  final QueryStore.Asked asked;

  /** Whoever writes this query's start or end to the store holds this lock. */
  final Object writes = new Object();

  /** Until the store has the query, it holds a place, but is neither shown nor run. */
  boolean stored;

  QueryStatus status = QueryStatus.QUEUED;
  QueryStore.@Nullable End end;

  /**
   * After Spark has died under this query, it runs alone for this long, to show whose fault that
   * was. Only the dispatcher uses it.
   */
  Duration trial = Duration.ZERO;

  /** Holds the reason why the last download was cut off, until the application has been told. */
  @Nullable InvalidInputException lateDownload;

  int outages;
  Instant notBefore = Instant.MIN;

  SubmittedQuery(QueryStore.Asked asked) {
    this.asked = asked;
  }

  void endWith(QueryStore.End marked) {
    end = marked;
    status = marked.status();
  }

  boolean isQueued() {
    return status.state() == QueryStatus.State.QUEUED;
  }

  boolean isReady() {
    return stored && isQueued();
  }

  boolean isSuspect() {
    return !trial.isZero();
  }

  boolean hasResult() {
    return end != null && end.run() != null;
  }
}
