package io.authcsher.lake;

import static io.authcsher.lake.internal.codec.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.format.Column;
import io.authcsher.lake.internal.format.Schema;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.store.Location;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A producer's grants on one table, or on all. Giving one takes effect at once, and ending one
 * within five seconds.
 */
public final class Grants {
  private final Wiring wiring;
  private final String producer;
  private final Registry registry;
  private final @Nullable String table;
  private final @Nullable List<String> columns;
  private final @Nullable Instant expiry;

  Grants(
      Wiring wiring,
      @Nullable String table,
      @Nullable List<String> columns,
      @Nullable Instant expiry) {
    this.wiring = wiring;
    this.producer = wiring.party(Role.PRODUCER).name();
    this.registry = wiring.registry(Role.PRODUCER);
    this.table = table;
    this.columns = columns;
    this.expiry = expiry;
  }

  /**
   * Limits what {@link #allowReading} gives to those protected columns. Clear columns come with
   * every grant.
   */
  public Grants withColumns(List<String> allowed) {
    return new Grants(wiring, table, List.copyOf(allowed), expiry);
  }

  /** The grants that it gives end at that time. */
  public Grants withExpiry(Instant end) {
    return new Grants(wiring, table, columns, Objects.requireNonNull(end));
  }

  /**
   * Lets an application have results over the producer's records, in place of any earlier grant.
   * That also ends a suspension, which follows a rejection that the application reported.
   */
  public void allowReading(String application) {
    Location location = table == null || columns == null ? null : wiring.locate(table);
    Head head = location == null ? null : registry.head(location).orElse(null);
    if (location == null || head == null) {
      give(grant(Role.APPLICATION, application));
      return;
    }
    Schema schema = wiring.producerLog().replay(location, head).schema();
    List<String> stored =
        requireNonNull(columns).stream()
            .map(name -> storedName(schema, name, head.owner().equals(producer)))
            .toList();
    give(withColumns(stored).grant(Role.APPLICATION, application));
  }

  /**
   * A grant follows a column through renaming. Another producer must use the first name itself, or
   * the owner could swap two names to have the wrong column granted.
   */
  private static String storedName(Schema schema, String name, boolean owns) {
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
    return column.storedName();
  }

  /** Lets another producer add its own records to what this one owns. */
  public void allowWriting(String writer) {
    if (columns != null) {
      throw new InvalidInputException("A writer writes all columns. Name none in its grant.");
    }
    if (table != null) {
      registry.head(wiring.locate(table)).ifPresent(head -> Access.requireOwner(head, producer));
    }
    give(grant(Role.PRODUCER, writer));
  }

  /** Ends the whole grant. Results that the application has stay open to it. */
  public void revokeReading(String application) {
    end(grant(Role.APPLICATION, application));
  }

  /** The records that it has written stay. */
  public void revokeWriting(String writer) {
    end(grant(Role.PRODUCER, writer));
  }

  private void give(Grant grant) {
    if (!grant.isLive()) {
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

  /** A limit that a grant for all tables overrides would only seem to hold. */
  private void requireNoWiderGrant(Grant grant, boolean limits) {
    if (limits
        && grant.table() != null
        && standing(grant)
            .anyMatch(other -> other.table() == null && (other.isLive() || other.isSuspended()))) {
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
    return new Grant(
        producer,
        new Caller(role, name),
        table == null ? null : registry.nameOf(wiring.locate(table)),
        columns,
        expiry == null ? null : expiry.toEpochMilli());
  }
}
