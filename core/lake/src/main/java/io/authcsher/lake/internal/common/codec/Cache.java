package io.authcsher.lake.internal.common.codec;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Keeps answers for a while, and drops the least useful ones when it is full. Failures are not
 * kept. It is thread-safe, and holds no lock while it loads.
 */
public final class Cache<K, V> {
  static final int CAPACITY = 1 << 14;

  /**
   * The age counts from when the answer was asked for, so that a slow answer cannot outlive a
   * revocation.
   */
  private record Entry<V>(V value, long askedNanos) {}

  private final Duration maxAge;
  private final LongSupplier nanos;
  private final Function<K, V> loader;
  private final Map<K, Entry<V>> entries;

  /** Ages are not read from the time of day, which can be set back. */
  public Cache(Duration maxAge, Function<K, V> loader) {
    this(maxAge, System::nanoTime, loader);
  }

  Cache(Duration maxAge, LongSupplier nanos, Function<K, V> loader) {
    this.nanos = nanos;
    this.maxAge = maxAge;
    this.loader = loader;
    this.entries =
        Caffeine.newBuilder()
            .ticker(nanos::getAsLong)
            .maximumSize(CAPACITY)
            .expireAfterWrite(maxAge)
            .executor(Runnable::run)
            .<K, Entry<V>>build()
            .asMap();
  }

  public V get(K key) {
    return get(key, value -> true);
  }

  /** Loads again if the kept answer would not do, so that a stale one never causes a refusal. */
  public V get(K key, Predicate<V> wouldDo) {
    long now = nanos.getAsLong();
    Entry<V> entry = entries.get(key);
    if (entry != null
        && now - entry.askedNanos() < maxAge.toNanos()
        && wouldDo.test(entry.value())) {
      return entry.value();
    }
    V value = loader.apply(key);
    entries.put(key, new Entry<>(value, now));
    return value;
  }

  public void clear() {
    entries.clear();
  }
}
