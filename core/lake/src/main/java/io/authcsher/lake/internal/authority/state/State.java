package io.authcsher.lake.internal.authority.state;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Operation;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The key authority's folder or prefix. Whoever can write to it administers the authority, so no
 * route does.
 */
public final class State {
  private static final Pattern NUMBERED = Pattern.compile("(.*)/(\\d{20})");

  private final Store store;
  private final InstantSource clock;
  private final Keyring keyring;
  private final Heads heads;
  private final Issuer issuer;
  private final Ends ends = new Ends();

  public State(Store store, Protection protection, InstantSource clock) {
    this.store = store;
    this.clock = clock;
    this.keyring = new Keyring(store, protection);
    this.heads = new Heads(store, clock);
    this.issuer = new Issuer(store);
  }

  /** Starts an empty store, with master keys that are new or come from a backup. */
  public static void create(
      Store store, Protection protection, List<Secret> masters, Runnable fill) {
    if (!store.walk("").isEmpty()) {
      throw new InvalidInputException(
          "The key authority's folder or prefix is not empty, and keys are never overwritten."
              + " Choose another with the setting 'state'.");
    }
    requireConditionalWrites(store);
    Keyring.Stored keyring = Keyring.wrap(protection, masters);
    fill.run();
    Keyring.write(store, 0, keyring); // This comes last, since no state opens without it.
  }

  public Keyring keyring() {
    return keyring;
  }

  public Parties parties() {
    return new Parties(store);
  }

  public void enrol(
      Caller caller, byte[] verifyingKey, List<String> applications, @Nullable String subject) {
    keyring.masters();
    if (caller.role() == Role.PRODUCER) {
      new Vault(store, keyring).add(caller.name(), 0);
    }
    parties().enrol(caller, verifyingKey, applications, subject);
  }

  /** Whoever stole the party's key may have made its grants or its HE keys, so those end too. */
  public void expel(Caller caller) {
    parties().expel(caller);
    if (caller.role() == Role.PRODUCER) {
      GrantStore granted = new GrantStore(store, clock);
      granted.of(caller.name()).forEach(granted::remove);
    } else if (caller.role() == Role.APPLICATION) {
      PublishedKeys published = new PublishedKeys(store);
      published.of(caller.name()).forEach(key -> published.supersede(caller.name(), key.id()));
    }
  }

  /** Returns the authority as a caller sees it who has proved its name. */
  public Authority as(Caller caller) {
    Authority unchecked =
        new LocalAuthority(
            caller,
            parties(),
            new GrantStore(store, clock),
            new Suspensions(store, clock),
            heads,
            new Aliases(store, heads),
            new PublishedKeys(store),
            issuer,
            new Releases(
                heads,
                new Budgets(store, ends),
                new QueryLog(store, ends, QueryLog.REFUSALS_PER_DAY, clock)),
            new Vault(store, keyring),
            clock);
    return Operation.implement(
        (operation, arguments) -> {
          operation.requireAllowed(caller);
          return operation.invoke(unchecked, arguments);
        });
  }

  /**
   * Gives every object but the keyring, as a state that is whole even if the authority is at work.
   */
  public void export(BiConsumer<String, byte[]> sink) {
    // Heads are listed first, so that the keys which they depend on are in the later listing.
    List<Store.Item> items = new ArrayList<>(store.walk(Heads.FOLDER));
    store.walk("").stream()
        .filter(
            item ->
                !item.name().startsWith(Heads.FOLDER + "/")
                    && !item.name().startsWith(Keyring.FOLDER + "/"))
        .forEach(items::add);
    Set<String> names = new TreeSet<>();
    for (Store.Item item : items) {
      Matcher record = NUMBERED.matcher(item.name());
      if (record.matches()) {
        // A listing can miss a record that was written while it ran, and yet show the next.
        long number = Long.parseLong(record.group(2));
        while (number >= 0 && names.add(Ledger.nameOf(record.group(1), number))) {
          number--;
        }
      } else if (!item.name().contains(LocalStore.UNFINISHED)) {
        names.add(item.name());
      }
    }
    for (String name : names) {
      Optional<byte[]> bytes = store.read(name, 0, Ledger.MAX_RECORD_BYTES);
      // A replica that loses the race to issue a key deletes the pieces of its own.
      if (bytes.isPresent() || !name.startsWith(PublishedKeys.ISSUED + "/")) {
        sink.accept(name, bytes.orElseThrow(Format.RECORD::damaged));
      }
    }
  }

  /**
   * Some stores accept the condition and ignore it, and would then acknowledge two commits as one
   * version.
   */
  private static void requireConditionalWrites(Store store) {
    String probe = "probe-" + UUID.randomUUID();
    store.createFresh(probe, new byte[] {0});
    boolean replaced = store.create(probe, new byte[] {1});
    store.delete(probe);
    if (replaced) {
      throw new InvalidInputException(
          "The store ignores If-None-Match, so it cannot hold the key authority's state. Choose"
              + " another with the setting 'state'.");
    }
  }
}
