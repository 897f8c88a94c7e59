package io.authcsher.lake.internal.api;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Grants;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a producer's grants against its table, and hands them to the key authority. */
final class LakeGrants extends Grants {
  private final Wiring wiring;
  private final String producer;
  private final Registry registry;
  private final @Nullable String table;
  private final @Nullable List<String> columns;
  private final @Nullable Instant expiry;
  private final @Nullable Rule rule;

  LakeGrants(
      Wiring wiring,
      @Nullable String table,
      @Nullable List<String> columns,
      @Nullable Instant expiry,
      @Nullable Rule rule) {
    this.wiring = wiring;
    this.producer = wiring.party(Role.PRODUCER).name();
    this.registry = wiring.registry(Role.PRODUCER);
    this.table = table;
    this.columns = columns;
    this.expiry = expiry;
    this.rule = rule;
  }

  @Override
  public Grants withColumns(List<String> allowed) {
    return new LakeGrants(wiring, table, List.copyOf(allowed), expiry, rule);
  }

  @Override
  public Grants withExpiry(Instant end) {
    return new LakeGrants(wiring, table, columns, Objects.requireNonNull(end), rule);
  }

  @Override
  public Grants withRule(Rule given) {
    return new LakeGrants(wiring, table, columns, expiry, Objects.requireNonNull(given));
  }

  @Override
  public void allowReading(String application) {
    Rule.Privacy privacy = rule == null ? null : rule.privacy();
    Location location =
        table == null || (columns == null && privacy == null) ? null : wiring.locate(table);
    Head head = location == null ? null : registry.head(location).orElse(null);
    Rule given = rule == null ? unnamedRule(application) : rule;
    List<String> stored = columns;
    if (location != null && head != null) {
      Schema schema = wiring.producerLog().replay(location, head).schema();
      boolean owns = head.owner().equals(producer);
      if (columns != null) {
        stored = columns.stream().map(name -> column(schema, name, owns).storedName()).toList();
      }
      if (privacy != null) {
        given = withPerson(given, privacy, column(schema, privacy.person(), owns));
      }
    } else if (location != null && privacy != null) {
      throw new InvalidInputException(
          "There is no table %s, so the person's column cannot be checked. Create the table first."
              .formatted(quote(requireNonNull(table))));
    }
    give(grant(Role.APPLICATION, application, stored, given));
  }

  @Override
  public Optional<Rule> ruleOf(String application) {
    return readingGrants(application).map(Grant::rule).findFirst();
  }

  /**
   * Returns the rule of a grant that names none. An expired grant passes on a rule that limits, but
   * not the rule 'records'.
   */
  private Rule unnamedRule(String application) {
    boolean isHere =
        wiring.config().home().identity(new Caller(Role.APPLICATION, application)).exists();
    return readingGrants(application)
        .filter(
            earlier ->
                earlier.isRuled()
                    || earlier.isLive(wiring.clock().instant())
                    || earlier.isSuspended())
        .map(Grant::rule)
        .max(Comparator.comparing(Rule::kind).thenComparing(Rule::leastGroup))
        .orElse(isHere ? Rule.RECORDS : Rule.aggregates());
  }

  /** Returns the grant for this table before one for all tables, even for an expelled party. */
  private Stream<Grant> readingGrants(String application) {
    Grant like = grant(Role.APPLICATION, application);
    return registry.authority().ownGrants().stream()
        .filter(grant -> grant.grantee().equals(like.grantee()))
        .filter(grant -> grant.table() == null || grant.table().equals(like.table()))
        .sorted(Comparator.comparing(grant -> grant.table() == null));
  }

  private static Rule withPerson(Rule rule, Rule.Privacy privacy, Column person) {
    if (person.role() == Column.Role.PROTECTED) {
      throw new InvalidInputException(
          "Column %s is protected, so the consumer cannot tell by it whose record it has. Name a clear column, such as a pseudonym."
              .formatted(quote(person.name())));
    }
    return new Rule(
        rule.kind(),
        rule.leastGroup(),
        new Rule.Privacy(
            privacy.epsilon(),
            privacy.queryEpsilon(),
            person.storedName(),
            privacy.personRecords()));
  }

  /**
   * A grant follows a column through renaming. Another producer must use the first name itself, or
   * the owner could swap two names to have the wrong column granted.
   */
  private static Column column(Schema schema, String name, boolean owns) {
    Column column =
        schema.ids().stream()
            .map(schema::column)
            .filter(
                other -> !owns && other.isRenamed() && other.storedName().equalsIgnoreCase(name))
            .findFirst()
            .orElseGet(() -> schema.column(schema.idOf(name)));
    if (!owns && column.isRenamed() && !column.storedName().equalsIgnoreCase(name)) {
      throw new InvalidInputException(
          "The table's owner has renamed column %s to %s. Grant it by its first name."
              .formatted(quote(column.storedName()), quote(column.name())));
    }
    return column;
  }

  @Override
  public void allowWriting(String writer) {
    if (columns != null) {
      throw new InvalidInputException("A writer writes all columns. Name none in its grant.");
    }
    if (table != null) {
      registry.head(wiring.locate(table)).ifPresent(head -> Access.requireOwner(head, producer));
    }
    give(grant(Role.PRODUCER, writer, null, Objects.requireNonNullElse(rule, Rule.RECORDS)));
  }

  @Override
  public void revokeReading(String application) {
    end(grant(Role.APPLICATION, application));
  }

  @Override
  public void revokeWriting(String writer) {
    end(grant(Role.PRODUCER, writer));
  }

  private void give(Grant grant) {
    if (!grant.isLive(wiring.clock().instant())) {
      throw new InvalidInputException("The grant would have expired already. Give a later time.");
    }
    requireNoWiderGrant(grant, grant.columns() != null || grant.expiresMillis() != null);
    registry.authority().grant(grant);
  }

  private void end(Grant grant) {
    requireNoWiderGrant(grant, true);
    if (standing(grant).noneMatch(other -> Objects.equals(other.table(), grant.table()))) {
      throw new InvalidInputException(
          "Producer %s has no such grant to %s. See 'authcsher grants'."
              .formatted(quote(producer), grant.grantee()));
    }
    registry.authority().revoke(grant);
  }

  /** Refuses to limit or end a table's grant while one for all tables would override the change. */
  private void requireNoWiderGrant(Grant grant, boolean limits) {
    if (limits
        && grant.table() != null
        && standing(grant)
            .anyMatch(
                other ->
                    other.table() == null
                        && (other.isLive(wiring.clock().instant()) || other.isSuspended()))) {
      throw new InvalidInputException(
          "The %s has a grant for all tables, which would still cover this one. Revoke that first, with --all-tables."
              .formatted(grant.grantee()));
    }
  }

  private Stream<Grant> standing(Grant like) {
    return registry
        .authority()
        .grants(producer, Objects.requireNonNullElse(like.table(), ""))
        .stream()
        .filter(other -> other.grantee().equals(like.grantee()));
  }

  private Grant grant(Role role, String name) {
    return grant(role, name, null, Rule.RECORDS);
  }

  private Grant grant(Role role, String name, @Nullable List<String> stored, Rule given) {
    return new Grant(
        producer,
        new Caller(role, name),
        table == null ? null : registry.nameOf(wiring.locate(table)),
        stored,
        expiry == null ? null : expiry.toEpochMilli(),
        given);
  }
}
