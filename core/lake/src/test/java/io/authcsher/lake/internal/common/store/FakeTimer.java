package io.authcsher.lake.internal.common.store;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A clock that only sleeping moves, and at once. */
public final class FakeTimer implements Retries.Timer {
  public final List<Duration> pauses = new ArrayList<>();

  public Duration slept() {
    return pauses.stream().reduce(Duration.ZERO, Duration::plus);
  }

  @Override
  public Instant now() {
    return Instant.EPOCH.plus(slept());
  }

  @Override
  public void sleep(Duration pause) {
    pauses.add(pause);
  }
}
