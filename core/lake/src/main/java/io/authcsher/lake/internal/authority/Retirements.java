package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.codec.Text.quote;

import io.authcsher.lake.RejectedException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The keys and tags that rejections have put out of use. Every answer is as of the moment that it
 * is given.
 */
public final class Retirements {
  private record Key(String application, UUID id) {}

  private final Authority authority;
  private final Set<Key> keys = ConcurrentHashMap.newKeySet();
  private final Set<Tags> tags = ConcurrentHashMap.newKeySet();
  private final Map<String, Set<Tags>> unproven = new ConcurrentHashMap<>();
  private int known;

  Retirements(Authority authority) {
    this.authority = authority;
  }

  public void retire(UUID key, Set<Tags> covered, List<byte[]> claims) {
    authority.retire(key, covered, claims);
  }

  public boolean isRetired(String application, UUID key) {
    catchUp();
    return keys.contains(new Key(application, key));
  }

  public void requireInUse(String application, UUID key) {
    if (isRetired(application, key)) {
      throw retiredKey(application);
    }
  }

  public void requireInUse(String application, Collection<Tags> wanted) {
    if (wanted.stream().anyMatch(retiredFor(application))) {
      throw new RejectedException(
          "The result's tags were retired when another answer was rejected. Have each producer run"
              + " 'authcsher retag', and run the job again.");
    }
  }

  /** Returns a test for the tags that any application may no longer rely on. */
  public Predicate<Tags> retiredTags() {
    catchUp();
    return some ->
        tags.contains(some) || unproven.values().stream().anyMatch(own -> own.contains(some));
  }

  public Predicate<Tags> retiredFor(String application) {
    catchUp();
    Set<Tags> own = unproven.getOrDefault(application, Set.of());
    return some -> tags.contains(some) || own.contains(some);
  }

  static RejectedException retiredKey(String application) {
    return new RejectedException(
        "The key of application %s was retired when an answer was rejected. Run: authcsher keys rotate application %s"
            .formatted(quote(application), application));
  }

  private synchronized void catchUp() {
    for (List<Retirement> next = authority.retirements(known);
        !next.isEmpty();
        next = authority.retirements(known)) {
      for (Retirement retirement : next) {
        keys.add(new Key(retirement.application(), retirement.key()));
        tags.addAll(retirement.tags());
        unproven
            .computeIfAbsent(retirement.application(), absent -> ConcurrentHashMap.newKeySet())
            .addAll(retirement.unproven());
        known++;
      }
    }
  }
}
