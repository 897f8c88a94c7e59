package io.authcsher.lake.internal.protocol.asking;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.common.store.Retries;
import java.time.Duration;
import java.util.function.Supplier;

/** Repeats a call for as long as the consumer's service may only be restarting. */
final class Patience {
  /** A result may have been paid for, so it is worth waiting out a restart. */
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(10);

  private final Clock clock;
  private Retries retries;

  Patience(Clock clock) {
    this.clock = clock;
    this.retries = new Retries(clock);
  }

  /** Notes that the service has answered, so that a later outage is waited out in full. */
  void renew() {
    retries = new Retries(clock);
  }

  <T> T with(Supplier<T> call) {
    while (true) {
      try {
        return call.get();
      } catch (AuthCsherException failure) {
        if (!Outage.explains(failure)
            || Thread.currentThread().isInterrupted()
            || !retries.waitAfterRefusal(
                Duration.ZERO, LONGEST_OUTAGE, "The service is not answering.")) {
          throw failure;
        }
      }
    }
  }
}
