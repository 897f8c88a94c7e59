package io.authcsher.service.consumer;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** The restarts of Spark that one application has had a part in, and how long they bar it. */
final class Conduct {
  // A busy application has a query running whenever another one kills Spark, so two deaths prove
  // nothing.
  private static final int DEATHS_TO_BAR = 3;
  private static final Duration DEATHS_COUNT_FOR = Duration.ofHours(2);
  private static final Duration BARS_COUNT_FOR = Duration.ofDays(1);
  private static final int MAX_DOUBLINGS = 7;

  private final Duration penalty;
  private final Deque<Instant> deaths = new ArrayDeque<>();
  private int doublings;
  private Instant barredUntil = Instant.MIN;

  Conduct(Duration penalty) {
    this.penalty = penalty;
  }

  Instant barredUntil() {
    return barredUntil;
  }

  /**
   * Notes a death of Spark's while the application ran a query. Returns true if that is one too
   * many.
   */
  boolean sawDeath(Instant now) {
    deaths.removeIf(death -> death.plus(DEATHS_COUNT_FOR).isBefore(now));
    deaths.add(now);
    return deaths.size() >= DEATHS_TO_BAR;
  }

  /** A bar that follows within a day of the last lasts twice as long. */
  void bar(Instant now) {
    if (now.isAfter(barredUntil)) {
      doublings =
          barredUntil.plus(BARS_COUNT_FOR).isBefore(now)
              ? 0
              : Math.min(MAX_DOUBLINGS, doublings + 1);
      barredUntil = now.plus(penalty.multipliedBy(1L << doublings));
    }
  }
}
