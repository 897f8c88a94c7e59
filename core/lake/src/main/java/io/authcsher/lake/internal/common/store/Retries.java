package io.authcsher.lake.internal.common.store;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Paces the attempts of one commit, or of one request to a service, S3 or KMS. A server that asks
 * for patience gets a budget of time. One that fails gets only a few attempts, since it is often
 * not running at all.
 */
public final class Retries {
  /** A server may stay unavailable for this long. */
  public static final Duration BUDGET = Duration.ofMinutes(1);

  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final Set<Integer> ASKING_FOR_PATIENCE = Set.of(429, 502, 503, 504);
  private static final int MAX_FAILURES = 5;
  private static final int FIRST_PAUSE_MILLIS = 100;
  private static final int MAX_PAUSE_MILLIS = 5000;
  private static final int MAX_LOST_RACES = 1000;
  private static final int FIRST_RACE_PAUSE_MILLIS = 10;
  private static final int MAX_RACE_PAUSE_MILLIS = 1000;
  private static final Duration WORTH_A_WARNING = Duration.ofSeconds(5);

  private final Clock clock;
  private @Nullable Instant firstRefusal;
  private int refusals;
  private int failuresInARow;
  private int lostRaces;
  private boolean warned;

  public Retries(Clock clock) {
    this.clock = clock;
  }

  public static boolean asksForPatience(int status) {
    return ASKING_FOR_PATIENCE.contains(status);
  }

  /** Reads a Retry-After header, which holds seconds or a date. Anything else asks for nothing. */
  public Duration pauseAskedBy(@Nullable String header) {
    String text = header == null ? "" : header.strip();
    if (text.matches("\\d{1,12}")) {
      return Duration.ofSeconds(Long.parseLong(text));
    }
    try {
      Duration pause =
          Duration.between(
              clock.instant(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
      return pause.isNegative() ? Duration.ZERO : pause;
    } catch (DateTimeException noDate) {
      return Duration.ZERO;
    }
  }

  /**
   * Waits at least as long as a busy server asked. Returns false at once if that would overrun the
   * budget, which starts at the first refusal.
   */
  public boolean waitAfterRefusal(Duration asked, Duration budget, String refusal) {
    Instant now = clock.instant();
    if (firstRefusal == null) {
      firstRefusal = now;
    }
    Duration waited = Duration.between(firstRefusal, now);
    Duration left = budget.minus(waited);
    if (asked.compareTo(left) >= 0) {
      return false;
    }
    Duration pause = asked.plus(backoff(FIRST_PAUSE_MILLIS, MAX_PAUSE_MILLIS, refusals++));
    if (!warned && waited.plus(pause).compareTo(WORTH_A_WARNING) >= 0) {
      warned = true;
      LOG.warn("Trying again for up to {} seconds. {}", left.toSeconds(), refusal);
    }
    failuresInARow = 0;
    clock.sleep(pause.compareTo(left) < 0 ? pause : left);
    return true;
  }

  /** Waits briefly after a broken connection or the like. Returns false after too many in a row. */
  public boolean waitAfterFailure() {
    if (++failuresInARow >= MAX_FAILURES) {
      return false;
    }
    clock.sleep(backoff(FIRST_PAUSE_MILLIS, MAX_PAUSE_MILLIS, failuresInARow - 1));
    return true;
  }

  /**
   * Waits after another writer came first. That is progress and no fault, so the pauses are short,
   * and this returns false only after very many.
   */
  public boolean waitAfterLostRace() {
    if (++lostRaces >= MAX_LOST_RACES) {
      return false;
    }
    clock.sleep(backoff(FIRST_RACE_PAUSE_MILLIS, MAX_RACE_PAUSE_MILLIS, lostRaces - 1));
    return true;
  }

  /** The pauses double, and half of each is random so that callers drift apart. */
  private static Duration backoff(int firstMillis, int maxMillis, int earlierPauses) {
    long most = (long) Math.min(maxMillis, firstMillis * Math.pow(2, earlierPauses));
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(most / 2, most + 1));
  }
}
