package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.store.Store;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records the tables on which an application's grants are suspended, because it retired a
 * producer's tags there.
 */
record Suspensions(Store store, InstantSource clock) {
  /** Notes a suspension, with the key whose rejection was reported. */
  private record Suspension(String application, String table, UUID key) {
    boolean isOf(String grantee, @Nullable String granted) {
      return application.equals(grantee) && (granted == null || table.equals(granted));
    }

    boolean applies(Grant grant, String on, Instant now) {
      return grant.grantee().role() == Role.APPLICATION
          && isOf(grant.grantee().name(), on)
          && grant.isLive(now);
    }
  }

  private static final Codec<Suspension> CODEC =
      Codec.object(
          (suspension, out) ->
              out.put("application", TEXT, suspension.application())
                  .put("table", TEXT, suspension.table())
                  .put("key", ID, suspension.key()),
          in ->
              new Suspension(
                  in.get("application", TEXT), in.get("table", TEXT), in.get("key", ID)));

  /** Returns false if the rejection of another key had suspended the application already. */
  boolean suspend(String producer, String table, String application, UUID key) {
    Suspension wanted = new Suspension(application, table, key);
    Predicate<List<Suspension>> taken =
        all -> all.stream().anyMatch(other -> other.isOf(application, table));
    if (!taken.test(of(producer))) {
      change(
          producer,
          all -> taken.test(all) ? all : Stream.concat(all.stream(), Stream.of(wanted)).toList());
    }
    return of(producer).contains(wanted);
  }

  /** Ends the suspensions on every table that a new grant covers. */
  void lift(Grant renewed) {
    Predicate<Suspension> ends =
        suspension ->
            renewed.grantee().role() == Role.APPLICATION
                && suspension.isOf(renewed.grantee().name(), renewed.table());
    if (of(renewed.producer()).stream().anyMatch(ends)) {
      change(renewed.producer(), all -> all.stream().filter(ends.negate()).toList());
    }
  }

  /** Returns a producer's grants as they hold on one table. */
  List<Grant> applyTo(List<Grant> grants, String producer, String table) {
    List<Suspension> all = of(producer);
    return grants.stream()
        .map(
            grant ->
                all.stream().anyMatch(each -> each.applies(grant, table, clock.instant()))
                    ? grant.suspended()
                    : grant)
        .toList();
  }

  /**
   * Returns all of a producer's grants, and a suspended one for each table that they do not open.
   */
  List<Grant> addTo(List<Grant> grants, String producer) {
    Set<Grant> shown = new LinkedHashSet<>(grants);
    for (Suspension suspension : of(producer)) {
      for (Grant grant : grants) {
        if (suspension.applies(
            grant,
            Objects.requireNonNullElse(grant.table(), suspension.table()),
            clock.instant())) {
          if (grant.table() != null) {
            shown.remove(grant);
          }
          shown.add(
              new Grant(
                      producer,
                      grant.grantee(),
                      suspension.table(),
                      grant.columns(),
                      null,
                      grant.rule())
                  .suspended());
        }
      }
    }
    return List.copyOf(shown);
  }

  private List<Suspension> of(String producer) {
    return ledger(producer).latest().orElse(List.of());
  }

  private void change(String producer, UnaryOperator<List<Suspension>> change) {
    ledger(producer).update(known -> change.apply(known.orElse(List.of())));
  }

  private Ledger<List<Suspension>> ledger(String producer) {
    return new Ledger<>(
        store, "suspensions/" + Names.require(producer), list(CODEC).inField("suspensions"));
  }
}
