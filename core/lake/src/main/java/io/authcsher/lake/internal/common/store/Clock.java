package io.authcsher.lake.internal.common.store;

import io.authcsher.lake.AuthCsherException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/**
 * Tells the time, and waits. Tests pass in one that they can move. No setting may choose a party's
 * clock, since it decides whether grants and tokens have expired.
 */
@FunctionalInterface
public interface Clock extends InstantSource {
  Clock SYSTEM = Instant::now;

  default void sleep(Duration pause) {
    try {
      Thread.sleep(pause.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AuthCsherException("The operation was interrupted. Repeat it.", e);
    }
  }
}
