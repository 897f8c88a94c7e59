package io.authcsher.lake.internal.common.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;

/** A clock that stands still until a test moves it. Sleeping moves it too, and returns at once. */
public final class TestClock implements Clock {
  public final List<Duration> pauses = new CopyOnWriteArrayList<>();

  private final AtomicReference<Instant> now;

  public TestClock() {
    this(Instant.EPOCH);
  }

  public TestClock(Instant start) {
    this.now = new AtomicReference<>(start);
  }

  public void advance(Duration time) {
    now.updateAndGet(before -> before.plus(time));
  }

  public Duration slept() {
    return pauses.stream().reduce(Duration.ZERO, Duration::plus);
  }

  @Override
  public Instant instant() {
    return now.get();
  }

  @Override
  public void sleep(Duration pause) {
    pauses.add(pause);
    advance(pause);
  }
}
