package io.authcsher.lake.internal.common.codec;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Answers that may be reused for a while. Failures are not kept. Thread-safe. */
public final class Cache<K, V> {
  private static final int CAPACITY = 1 << 14;

  private record Entry<V>(V value, long loadedNanos) {}

  private final Duration maxAge;
  private final Function<K, V> loader;
  private final Map<K, Entry<V>> entries = new ConcurrentHashMap<>();

  public Cache(Duration maxAge, Function<K, V> loader) {
    this.maxAge = maxAge;
    this.loader = loader;
  }

  public V get(K key) {
    return get(key, value -> true);
  }

  /** Loads again if the kept answer would not do, so that a stale one never causes a refusal. */
  public V get(K key, Predicate<V> wouldDo) {
    long now = System.nanoTime();
    Entry<V> entry = entries.get(key);
    if (entry != null
        && now - entry.loadedNanos() < maxAge.toNanos()
        && wouldDo.test(entry.value())) {
      return entry.value();
    }
    V value = loader.apply(key);
    if (entries.size() >= CAPACITY) {
      entries.clear();
    }
    entries.put(key, new Entry<>(value, now));
    return value;
  }

  public void clear() {
    entries.clear();
  }
}
