package io.authcsher.lake.internal.common.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.common.store.TestClock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CacheTest {
  private final AtomicInteger loads = new AtomicInteger();

  @Test
  void aFullCacheKeepsWhatIsInUseAndStaysBounded() {
    Cache<Integer, Integer> cache = new Cache<>(Duration.ofDays(1), key -> loads.incrementAndGet());
    int keys = 2 * Cache.CAPACITY;
    for (int key = 0; key < keys; key++) {
      cache.get(key);
      assertThat(cache.get(0)).isEqualTo(1);
    }
    IntStream.range(0, keys).forEach(cache::get);
    assertThat(loads.get()).isGreaterThanOrEqualTo(keys + Cache.CAPACITY);
  }

  @Test
  void anAnswersAgeCountsFromItsQuestion() {
    TestClock clock = new TestClock();
    Cache<String, Integer> cache =
        new Cache<>(
            Duration.ofSeconds(5),
            () -> TimeUnit.MILLISECONDS.toNanos(clock.millis()),
            key -> {
              clock.advance(Duration.ofSeconds(4));
              return loads.incrementAndGet();
            });
    assertThat(cache.get("key")).isEqualTo(1);
    clock.advance(Duration.ofMillis(999));
    assertThat(cache.get("key")).isEqualTo(1);
    clock.advance(Duration.ofMillis(1));
    assertThat(cache.get("key")).isEqualTo(2);
  }

  @Test
  void anAnswerThatIsTooOldOrWouldNotDoIsLoadedAgain() {
    Cache<String, Integer> lasting =
        new Cache<>(Duration.ofDays(1), key -> loads.incrementAndGet());
    assertThat(lasting.get("key")).isEqualTo(1);
    assertThat(lasting.get("key", kept -> kept > 1)).isEqualTo(2);
    assertThat(lasting.get("key")).isEqualTo(2);

    Cache<String, Integer> fleeting = new Cache<>(Duration.ZERO, key -> loads.incrementAndGet());
    assertThat(fleeting.get("key")).isNotEqualTo(fleeting.get("key"));
  }
}
