package io.authcsher.lake.internal.authority.state;

import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Claim;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.codec.Cache;
import io.authcsher.lake.internal.common.signing.Signed;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Decides how far an application's report of a rejection reaches. Nobody can check its verdict, so
 * retiring tags for others takes a consumer's claim and costs the reporter its grant. What it
 * cannot prove is never refused, since a real rejection must be final: that ends for it alone.
 */
record Reports(
    Parties enrolled,
    GrantStore granted,
    Suspensions suspensions,
    Heads heads,
    InstantSource clock) {
  /**
   * Suspends the grants that the report relies on. Tags that it has ended already suspend no grant
   * again.
   */
  Set<Tags> prove(String application, UUID key, List<byte[]> claims, Set<Tags> ended) {
    Map<UUID, Map<String, Set<Tags>>> byTable = new HashMap<>();
    Cache<String, List<byte[]>> keys =
        new Cache<>(Duration.ofDays(1), name -> keysOf(name, application));
    for (byte[] signed : claims) {
      Claim claim = Claim.read(signed);
      if (claim.application().equals(application)
          && claim.key().equals(key)
          && Signed.verify(signed, keys::get).isPresent()) {
        Map<String, Set<Tags>> known =
            byTable.computeIfAbsent(claim.table(), absent -> new HashMap<>());
        claim
            .tags()
            .forEach(
                (producer, tags) ->
                    known.computeIfAbsent(producer, absent -> new HashSet<>()).addAll(tags));
      }
    }
    Set<Tags> proven = new HashSet<>();
    byTable.forEach(
        (table, byProducer) ->
            byProducer.forEach(
                (producer, tags) -> {
                  tags.removeAll(ended);
                  if (!tags.isEmpty()
                      && heads
                          .tableOf(table)
                          .filter(name -> suspend(producer, name, application, key))
                          .isPresent()) {
                    proven.addAll(tags);
                  }
                }));
    return proven;
  }

  private boolean suspend(String producer, String table, String application, UUID key) {
    Caller reporter = new Caller(Role.APPLICATION, application);
    return granted.on(producer, table).stream()
            .anyMatch(grant -> grant.grantee().equals(reporter) && grant.isLive(clock.instant()))
        && suspensions.suspend(producer, table, application, key);
  }

  /** Earlier keys count too, since a report may wait out an outage while the consumer rotates. */
  private List<byte[]> keysOf(String consumer, String application) {
    return !Names.isValid(consumer)
        ? List.of()
        : enrolled
            .find(new Caller(Role.CONSUMER, consumer))
            .filter(party -> !party.expelled() && party.worksFor(application))
            .map(Party::verifyingKeys)
            .orElse(List.of());
  }
}
