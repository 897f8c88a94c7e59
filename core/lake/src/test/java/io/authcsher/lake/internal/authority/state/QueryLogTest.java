package io.authcsher.lake.internal.authority.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.LogEntry;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.TestClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryLogTest {
  private final TestClock clock = new TestClock();

  @Test
  void refusalsFillOnlySoMuchOfALog(@TempDir Path folder) {
    QueryLog log = new QueryLog(new LocalStore(folder), new Ends(), 2, clock);
    for (int i = 0; i < 6; i++) {
      log.refused("spark", asked("noisy"), Budgets.Spent.NOTHING);
    }
    log.released("spark", asked("noisy"), Budgets.Spent.NOTHING);
    log.refused("spark", asked("quiet"), Budgets.Spent.NOTHING);

    List<LogEntry> entries = log.page("p", "t", Long.MAX_VALUE).entries();
    assertThat(entries)
        .map(entry -> entry.asked().application() + " " + entry.refused())
        .containsExactly("quiet true", "noisy false", "noisy true", "noisy true");
    assertThat(entries.get(2).asked().released()).startsWith("No more");
    assertThat(entries.get(0).asked().query())
        .hasSizeLessThan(70_000)
        .contains("100000 characters");
    assertThat(entries.get(0).asked().toString()).doesNotContain("xx");
  }

  @Test
  void refusalsAreLoggedAgainFromMidnightInUtc(@TempDir Path folder) {
    QueryLog log = new QueryLog(new LocalStore(folder), new Ends(), 1, clock);
    Duration day = Duration.ofDays(1);
    for (Duration step : List.of(Duration.ZERO, day.minusMillis(1), Duration.ofMillis(1))) {
      clock.advance(step);
      log.refused("spark", asked("noisy"), Budgets.Spent.NOTHING);
    }

    assertThat(log.page("p", "t", Long.MAX_VALUE).entries())
        .map(LogEntry::timeMillis)
        .containsExactly(day.toMillis(), 0L);
  }

  private static Asked asked(String application) {
    return new Asked(
        UUID.randomUUID(),
        UUID.randomUUID(),
        application,
        "x".repeat(100_000),
        "Why.",
        null,
        List.of(new Asked.Use("t", "p", null, List.of())));
  }
}
