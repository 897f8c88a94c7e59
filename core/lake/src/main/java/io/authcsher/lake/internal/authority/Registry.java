package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Cache;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Location;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds what the key authority tells one party. None of it is secret, and all of it is trusted. */
public final class Registry {
  private final Authority authority;
  private final Duration maxAge;
  private final @Nullable Location ownLake;
  private final Clock clock;
  private final Cache<Caller, Optional<Party>> parties;
  private final Cache<UUID, Optional<String>> tables;
  private final Access access;
  private final Retirements retirements;
  private final ApplicationDirectory applications;

  /**
   * @param maxAge how long an answer that allows something may be reused
   * @param ownLake where tables are known by their place in it, so that a home can be moved with
   *     them
   */
  public Registry(Authority authority, Duration maxAge, @Nullable Location ownLake, Clock clock) {
    this.authority = authority;
    this.maxAge = maxAge;
    this.ownLake = ownLake;
    this.clock = clock;
    this.parties = new Cache<>(maxAge, caller -> Optional.ofNullable(authority.party(caller)));
    this.tables = new Cache<>(Duration.ofDays(1), id -> Optional.ofNullable(authority.tableOf(id)));
    this.access = new Access(maxAge, clock, authority::grants);
    this.retirements = new Retirements(authority);
    this.applications = new ApplicationDirectory(authority, maxAge);
  }

  public Authority authority() {
    return authority;
  }

  public Duration maxAge() {
    return maxAge;
  }

  public Clock clock() {
    return clock;
  }

  public Access access() {
    return access;
  }

  public Retirements retirements() {
    return retirements;
  }

  public ApplicationDirectory applications() {
    return applications;
  }

  public Queries queries() {
    return new Queries(authority);
  }

  public String nameOf(Location table) {
    return ownLake != null && table.isWithin(ownLake)
        ? "lake" + table.text().substring(ownLake.text().length())
        : table.text();
  }

  /** Returns the location behind a name that {@link #nameOf} gave. */
  public Location locationOf(String name) {
    return ownLake != null && name.startsWith("lake/")
        ? ownLake.resolve(name.substring("lake/".length()))
        : new Location(name);
  }

  /** Returns nothing if the table was never created, or was dropped. */
  public Optional<Head> head(Location table) {
    return lastHead(table).filter(head -> !head.dropped());
  }

  /** Returns the head of a dropped table too, which the next commit at its location follows. */
  public Optional<Head> lastHead(Location table) {
    return Optional.ofNullable(authority.head(nameOf(table)));
  }

  public Optional<Head> head(Location table, long version) {
    return Optional.ofNullable(authority.headAt(nameOf(table), version));
  }

  public Head requireHead(Location table) {
    return head(table)
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "The key authority knows no table at %s. Check the name or path, store the table first, or use the authority that the table was written with."
                        .formatted(quote(table))));
  }

  public boolean isIdOf(Location table, UUID id) {
    return tables.get(id, Optional::isPresent).filter(nameOf(table)::equals).isPresent();
  }

  /**
   * Returns the party, if it passes the test as it was enrolled a moment ago, or else as it is now.
   */
  public Optional<Party> party(Caller caller, Predicate<Party> test) {
    return parties.get(caller, known -> known.filter(test).isPresent()).filter(test);
  }

  public Party enrolment(Caller caller) {
    return party(caller, party -> !party.expelled()).orElseThrow(() -> Party.unknown(caller));
  }

  /**
   * Returns nothing unless a party of that role signed it, with one of the keys that the function
   * picks.
   */
  public Optional<Signed> verify(byte[] message, Role role, Function<Party, List<byte[]>> keys) {
    Function<Predicate<Party>, Optional<Signed>> attempt =
        wouldDo ->
            Signed.verify(
                message,
                name ->
                    Names.isValid(name)
                        ? parties
                            .get(new Caller(role, name), known -> known.filter(wouldDo).isPresent())
                            .map(keys)
                            .orElse(List.of())
                        : List.of());
    return attempt.apply(party -> true).or(() -> attempt.apply(party -> false));
  }
}
