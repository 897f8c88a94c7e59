package io.authcsher.e2e;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Waits for events in other processes. */
final class Waiting {
  /** The limit only ends a test that hangs. No test measures time by it. */
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private Waiting() {}

  static void until(Callable<Boolean> happened) {
    Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .atMost(LIMIT)
        .until(happened);
  }
}
