package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.common.codec.Cache;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Decides from a producer's grants who may do what with a table. Every refusal names the producer.
 */
public final class Access {
  private record Scope(String producer, String table) {}

  private final InstantSource clock;
  private final Cache<Scope, List<Grant>> grants;

  public Access(
      Duration maxAge, InstantSource clock, BiFunction<String, String, List<Grant>> source) {
    this.clock = clock;
    this.grants = new Cache<>(maxAge, scope -> source.apply(scope.producer(), scope.table()));
  }

  /**
   * Refuses unless a grant covers the columns. With no columns, any grant will do, since each
   * covers the clear ones.
   */
  public void requireColumns(
      String application, String producer, String table, Collection<String> columns) {
    liveGrants(application, producer, table, columns, grant -> true);
  }

  /**
   * Returns the strictest rule of the application's live grants, and refuses as {@link
   * #requireColumns} does. Only 'records' is ever remembered, so a looser rule holds at once.
   */
  public Rule ruleOf(
      String application, String producer, String table, Collection<String> columns) {
    List<Rule> rules =
        liveGrants(application, producer, table, columns, grant -> !grant.isRuled()).stream()
            .map(Grant::rule)
            .toList();
    return Collections.max(rules, Comparator.comparing(Rule::kind))
        .withLeastGroup(rules.stream().mapToInt(Rule::leastGroup).max().orElseThrow());
  }

  private List<Grant> liveGrants(
      String application,
      String producer,
      String table,
      Collection<String> columns,
      Predicate<Grant> reusable) {
    Caller grantee = new Caller(Role.APPLICATION, application);
    Predicate<Grant> own =
        grant -> grant.grantee().equals(grantee) && grant.isLive(clock.instant());
    Function<List<Grant>, List<String>> uncovered =
        all ->
            columns.stream()
                .filter(column -> all.stream().noneMatch(own.and(grant -> grant.covers(column))))
                .toList();
    List<Grant> all =
        grants.get(
            new Scope(producer, table),
            known ->
                known.stream().anyMatch(own)
                    && known.stream().filter(own).allMatch(reusable)
                    && uncovered.apply(known).isEmpty());
    if (all.stream().anyMatch(grant -> grant.grantee().equals(grantee) && grant.isSuspended())) {
      throw new DeniedException(
          "The grant of producer %s for table %s is suspended, since %s reported a rejection. Ask the producer to renew it with 'authcsher grant'."
              .formatted(quote(producer), quote(table), grantee));
    }
    List<String> missing = uncovered.apply(all);
    if (all.stream().noneMatch(own) || !missing.isEmpty()) {
      throw new DeniedException(
          "Producer %s has given %s no current grant for %stable %s. Ask it to run 'authcsher grant'."
              .formatted(
                  quote(producer),
                  grantee,
                  missing.isEmpty() ? "" : quoteAll(missing) + " of ",
                  quote(table)));
    }
    return all.stream().filter(own).toList();
  }

  /** Refuses unless any of a consumer's applications has a grant. */
  public void requireAny(Party consumer, String producer, String table) {
    if (!holds(
        producer,
        table,
        grantee -> grantee.role() == Role.APPLICATION && consumer.worksFor(grantee.name()))) {
      throw new DeniedException(
          "Producer %s has given no current grant for table %s to an application that %s works for. Ask it to run 'authcsher grant'."
              .formatted(quote(producer), quote(table), consumer.caller()));
    }
  }

  public void requireWriter(Head table, String writer) {
    if (!writer.equals(table.owner())
        && !holds(table.owner(), table.location(), new Caller(Role.PRODUCER, writer)::equals)) {
      throw new DeniedException(
          "Producer %s, which owns table %s, has not let %s write to it. Ask it to run 'authcsher grant --writer %s'."
              .formatted(quote(table.owner()), quote(table.location()), quote(writer), writer));
    }
  }

  public static void requireOwner(Head table, String writer) {
    if (!writer.equals(table.owner())) {
      throw new DeniedException(
          "Only its owner, producer %s, can replace, drop or rename table %s, change its schema or checkpoint it. Ask it to, or append."
              .formatted(quote(table.owner()), quote(table.location())));
    }
  }

  /**
   * A suspended grant counts here, so that the consumer can still read the log and report the
   * suspension.
   */
  private boolean holds(String producer, String table, Predicate<Caller> grantee) {
    Predicate<List<Grant>> test =
        all ->
            all.stream()
                .anyMatch(
                    grant ->
                        (grant.isLive(clock.instant()) || grant.isSuspended())
                            && grantee.test(grant.grantee()));
    return test.test(grants.get(new Scope(producer, table), test));
  }
}
