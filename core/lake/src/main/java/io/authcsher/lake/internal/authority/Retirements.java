package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.RejectedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The keys and tags that rejections have put out of use. Every answer is as of the moment that it
 * is given.
 */
public final class Retirements {
  // As JSON, these take at most 24 and 7 of the 32 MB that a request may have.
  private static final int MAX_CLAIM_BYTES = 18 << 20;
  private static final int MAX_TAGS = 100_000;

  private record Key(String application, UUID id) {}

  private final Authority authority;
  private final Set<Key> keys = ConcurrentHashMap.newKeySet();
  private final Set<Tags> tags = ConcurrentHashMap.newKeySet();
  private final Map<String, Set<Tags>> unproven = new ConcurrentHashMap<>();
  private int known;

  Retirements(Authority authority) {
    this.authority = authority;
  }

  /** Reports a rejection of any size, in as many requests as that takes. It can be repeated. */
  public void retire(UUID key, Set<Tags> covered, Stream<byte[]> claims) {
    Iterator<Tags> unsent = covered.iterator();
    List<byte[]> part = new ArrayList<>();
    long bytes = 0;
    // The tags of a claim that fits no request end for this application alone.
    for (Iterator<byte[]> each = claims.filter(claim -> claim.length <= MAX_CLAIM_BYTES).iterator();
        each.hasNext(); ) {
      byte[] claim = each.next();
      if (bytes + claim.length > MAX_CLAIM_BYTES) {
        authority.retire(key, someOf(unsent), part);
        part = new ArrayList<>();
        bytes = 0;
      }
      part.add(claim);
      bytes += claim.length;
    }
    authority.retire(key, someOf(unsent), part);
    while (unsent.hasNext()) {
      authority.retire(key, someOf(unsent), List.of());
    }
  }

  private static Set<Tags> someOf(Iterator<Tags> unsent) {
    Set<Tags> some = new LinkedHashSet<>();
    while (unsent.hasNext() && some.size() < MAX_TAGS) {
      some.add(unsent.next());
    }
    return some;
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

  public static RejectedException retiredKey(String application) {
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
