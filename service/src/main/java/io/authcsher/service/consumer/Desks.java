package io.authcsher.service.consumer;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The desk of each application, as the store left it. */
final class Desks {
  private final QueryStore store;
  private final QueryLimits limits;
  private final InstantSource clock;
  private final Map<String, Desk> byApplication = new ConcurrentHashMap<>();

  Desks(QueryStore store, QueryLimits limits, InstantSource clock) {
    this.store = store;
    this.limits = limits;
    this.clock = clock;
    Set<UUID> results = new HashSet<>();
    for (QueryStore.Asked asked : store.all()) {
      QueryStore.End end = store.endOf(asked.charge(), clock.instant()).orElse(null);
      of(asked.application()).restore(asked, end);
      if (end != null && end.run() != null) {
        results.add(end.run());
      }
    }
    store.deleteRunsExcept(results);
  }

  Desk of(String application) {
    return byApplication.computeIfAbsent(application, name -> new Desk(name, store, limits, clock));
  }

  Collection<Desk> all() {
    return byApplication.values();
  }

  void expire(Instant now) {
    Instant before = now.minus(limits.expiry());
    all().forEach(desk -> desk.expire(before));
    store.expireEnds(before);
  }
}
