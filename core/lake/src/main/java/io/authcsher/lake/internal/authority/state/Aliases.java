package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.store.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names that lead to tables which were renamed or lie outside their lake. A table never moves,
 * since its commits and grants name its location.
 */
record Aliases(Store store, Heads heads) {
  private static final String FOLDER = "aliases";

  /**
   * A name in a lake that does not simply lead to the folder of that name.
   *
   * @param external true if the table was given its location, and so outlives this name
   */
  private record Alias(String name, String table, boolean external) {
    private static final int MAX_LENGTH = 800;

    static final Codec<Alias> CODEC =
        Codec.object(
            (alias, out) ->
                out.put("name", TEXT, alias.name)
                    .put("table", TEXT, alias.table)
                    .put("external", Codecs.BOOLEAN, alias.external),
            in ->
                new Alias(
                    in.get("name", TEXT),
                    in.get("table", TEXT),
                    in.get("external", Codecs.BOOLEAN)));

    Alias {
      if (name.length() > MAX_LENGTH || table.length() > MAX_LENGTH) {
        throw new InvalidInputException("A table's name or path has at most 800 characters.");
      }
    }
  }

  private static final int MAX_ALIASES = 20_000;
  private static final Codec<List<Alias>> ALL = list(Alias.CODEC).inField("aliases");

  String tableNamed(String name) {
    return find(mapOf(ledger().latest()), name).table();
  }

  boolean isExternal(String name) {
    return find(mapOf(ledger().latest()), name).external();
  }

  /** Returns the names that lead to a table, among those that have no '/' after the prefix. */
  List<String> names(String prefix) {
    Map<String, Alias> aliases = mapOf(ledger().latest());
    Set<String> named =
        aliases.values().stream()
            .filter(alias -> !alias.external())
            .map(Alias::table)
            .collect(Collectors.toSet());
    return Stream.concat(
            heads.live(prefix).stream()
                .filter(table -> !aliases.containsKey(table) && !named.contains(table)),
            aliases.values().stream()
                .filter(alias -> alias.name().startsWith(prefix) && heads.isLive(alias.table()))
                .map(Alias::name))
        .filter(name -> name.indexOf('/', prefix.length()) < 0)
        .sorted()
        .toList();
  }

  /**
   * Leads one name to the producer's table and frees another, in one step. Either may be empty. A
   * freed name whose own folder is taken leads to a new one, so that no grant reaches it by chance.
   */
  void move(String producer, String table, String from, String to) {
    heads.latest(table).ifPresent(head -> Access.requireOwner(head, producer));
    if (!heads.isLive(table)) {
      throw new InvalidInputException("There is no table at %s.".formatted(quote(table)));
    }
    ledger()
        .update(
            known -> {
              Map<String, Alias> aliases = mapOf(known);
              Alias old = find(aliases, from);
              boolean frees = !from.isEmpty() && old.table().equals(table);
              if (!to.isEmpty()) {
                String holder = find(aliases, to).table();
                if (!holder.equals(table)) {
                  // Only its owner can take the name of a dropped table, just as only it can use
                  // the folder.
                  heads
                      .latest(holder)
                      .filter(Head::dropped)
                      .ifPresent(head -> Access.requireOwner(head, producer));
                  if (heads.isLive(holder) || (!from.isEmpty() && !frees)) {
                    throw new InvalidInputException(
                        "The name %s is taken, or the table was renamed meanwhile. List the tables, and choose a free name."
                            .formatted(quote(to)));
                  }
                }
                if (frees || from.isEmpty()) {
                  aliases.put(to, new Alias(to, table, from.isEmpty() || old.external()));
                }
              }
              if (frees && !from.equals(to)) {
                aliases.put(
                    from,
                    new Alias(
                        from,
                        heads.latest(from).isEmpty() ? from : from + "." + RandomIds.next(),
                        false));
              }
              aliases.values().removeIf(alias -> alias.equals(find(Map.of(), alias.name())));
              if (aliases.size() > MAX_ALIASES) {
                throw new InvalidInputException(
                    "At most 20,000 tables can be renamed or lie outside their lake. Use paths.");
              }
              return List.copyOf(aliases.values());
            });
  }

  private static Alias find(Map<String, Alias> aliases, String name) {
    return aliases.getOrDefault(name, new Alias(name, name, false));
  }

  private static Map<String, Alias> mapOf(Optional<List<Alias>> stored) {
    Map<String, Alias> aliases = new TreeMap<>();
    stored.orElse(List.of()).forEach(alias -> aliases.put(alias.name(), alias));
    return aliases;
  }

  private Ledger<List<Alias>> ledger() {
    return new Ledger<>(store, FOLDER, ALL);
  }
}
