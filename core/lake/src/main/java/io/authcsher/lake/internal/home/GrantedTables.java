package io.authcsher.lake.internal.home;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Lake;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tables of the lake whose owners have given an application a grant. For that application, no
 * other table exists.
 */
public final class GrantedTables {
  private final Wiring wiring;
  private final Registry registry;
  private final Lake lake;
  private final String application;
  private final List<String> names;

  public record Found(String name, Location location, Head head) {}

  public GrantedTables(Wiring wiring, String application) {
    this.wiring = wiring;
    this.registry = wiring.registry(Role.CONSUMER);
    this.lake = new Lake(registry, wiring.config().lake());
    this.application = application;
    this.names = lake.names();
  }

  /** Takes a name as SQL does: as it is typed, or in lower case, unless the lake has both. */
  public Optional<Found> find(String typed) {
    List<String> spellings =
        Stream.of(typed, typed.toLowerCase(Locale.ROOT))
            .distinct()
            .filter(names::contains)
            .toList();
    return spellings.size() == 1 ? granted(spellings.get(0)) : Optional.empty();
  }

  public boolean isEmpty() {
    return names.stream().allMatch(name -> granted(name).isEmpty());
  }

  public List<GrantedTable> describe() {
    return names.stream()
        .sorted()
        .flatMap(name -> granted(name).stream())
        .map(this::describe)
        .toList();
  }

  /** Returns what a refused query would have used of those tables, for their producers' logs. */
  public List<Asked.Use> usesOf(Collection<Found> tables) {
    return tables.stream()
        .flatMap(
            table ->
                producersOf(read(table)).stream()
                    .map(
                        producer ->
                            new Asked.Use(
                                table.head().location(),
                                producer,
                                ruleOf(producer, table, List.of()).orElse(null),
                                List.of())))
        .toList();
  }

  /** A suspended grant counts, so that a query's error can say that it is suspended. */
  private Optional<Found> granted(String name) {
    Caller grantee = new Caller(Role.APPLICATION, application);
    Location location = lake.locate(name);
    return registry
        .head(location)
        .filter(
            head ->
                registry.authority().grants(head.owner(), head.location()).stream()
                    .anyMatch(
                        grant ->
                            grant.grantee().equals(grantee)
                                && (grant.isLive(wiring.clock().instant()) || grant.isSuspended())))
        .map(head -> new Found(name, location, head));
  }

  private GrantedTable describe(Found table) {
    Snapshot snapshot = read(table);
    return new GrantedTable(
        table.name(),
        snapshot.schema().ids().stream()
            .filter(id -> isUsable(table, snapshot, id))
            .map(snapshot.schema()::column)
            .map(
                column ->
                    new GrantedTable.Column(
                        column.name(),
                        column.type().toString(),
                        column.role() == Column.Role.PROTECTED))
            .toList(),
        producersOf(snapshot).stream()
            .flatMap(producer -> termsOf(producer, table).stream())
            .toList());
  }

  /**
   * Only the owner's grant is checked here, since a filter can leave out the other producers'
   * records.
   */
  private boolean isUsable(Found table, Snapshot snapshot, int id) {
    Column column = snapshot.schema().column(id);
    return column.role() != Column.Role.PROTECTED
        || ruleOf(table.head().owner(), table, List.of(column.storedName())).isPresent();
  }

  private Optional<GrantedTable.Terms> termsOf(String producer, Found table) {
    return ruleOf(producer, table, List.of())
        .map(
            rule ->
                new GrantedTable.Terms(
                    producer,
                    rule.toString(),
                    rule.privacy() == null
                        ? null
                        : registry
                            .queries()
                            .budgetLeft(
                                application, producer, table.head().location(), rule.privacy())));
  }

  private Optional<Rule> ruleOf(String producer, Found table, List<String> columns) {
    try {
      return Optional.of(
          registry.access().ruleOf(application, producer, table.head().location(), columns));
    } catch (DeniedException noGrant) {
      return Optional.empty();
    }
  }

  private Snapshot read(Found table) {
    return wiring.tableReader().log().read(table.location());
  }

  private static Collection<String> producersOf(Snapshot table) {
    return Permission.sourceOf(table, table.files(), List.of()).producers().keySet();
  }
}
