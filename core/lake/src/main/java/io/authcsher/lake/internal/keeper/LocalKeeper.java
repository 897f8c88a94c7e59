package io.authcsher.lake.internal.keeper;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.he.Engine;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.codec.Cache;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Request;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.keys.KeeperKeys;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.io.InputStream;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The keeper's logic. It holds storage keys and public keys, and so sees only shares. It keeps no
 * state of its own.
 */
public final class LocalKeeper {
  private static final Pattern LOG =
      Pattern.compile("_log/(\\d{20}-[0-9a-f]{64}|[0-9a-f-]{36}\\.checkpoint)");
  private static final Pattern CLEAR =
      Pattern.compile("data/([a-z0-9_-]{1,63})/[0-9a-f-]{36}\\.(parquet|index)");

  private final KeeperKeys keys;
  private final Registry registry;
  private final Stores stores;
  private final Engine engine;
  private final Cache<Location, String> owners;

  public LocalKeeper(KeeperKeys keys, Registry registry, Stores stores, Engine engine) {
    this.keys = keys;
    this.registry = registry;
    this.stores = stores;
    this.engine = engine;
    this.owners = new Cache<>(registry.maxAge(), table -> registry.requireHead(table).owner());
  }

  /** Returns the keeper as a consumer in this process sees it. */
  public Keeper serving(Supplier<Party> consumer) {
    return new Keeper() {
      @Override
      public Optional<byte[]> read(Location table, String name, long offset, int length) {
        return LocalKeeper.this.read(consumer.get(), table, name, offset, length);
      }

      @Override
      public InputStream pass(PassRequest request) {
        return admit(consumer.get(), request).start();
      }

      @Override
      public InputStream arrangedPass(ArrangedRequest request) {
        return admit(consumer.get(), request).start();
      }

      @Override
      public String toString() {
        return "this process";
      }
    };
  }

  /**
   * Serves part of a log or of a file's clear columns. A log needs a grant from the table's owner,
   * and a file needs one from its producer.
   */
  public Optional<byte[]> read(
      Party consumer, Location table, String name, long offset, int length) {
    Matcher clear = CLEAR.matcher(name);
    if (offset < 0
        || offset > Integer.MAX_VALUE
        || length < 1
        || !(clear.matches() || LOG.matcher(name).matches())) {
      throw new InvalidInputException(
          "A keeper gives only ranges of commits, checkpoints, clear columns and indexes. Use the"
              + " same release for consumer and keeper.");
    }
    registry
        .access()
        .requireAny(
            consumer, clear.matches() ? clear.group(1) : owners.get(table), registry.nameOf(table));
    return stores.at(table).read(name, offset, length);
  }

  /** Checks a request, and does no work for it yet. */
  public AdmittedPass admit(Party consumer, Request request) {
    Target target = request.target();
    if (!consumer.worksFor(target.application())) {
      throw new DeniedException(
          "The %s is not enrolled to work for application %s. Read for another, or have it enrolled again."
              .formatted(consumer.caller(), quote(target.application())));
    }
    registry.applications().requireInUse(target.application(), target.key());
    PublicKey key = registry.applications().publicKey(target.application(), target.key());
    if (Planner.depthOf(target.limbs()) < 0 || target.limbs() > key.context().limbs()) {
      throw new InvalidInputException(
          "The application's key does not have that depth. Read with a smaller one.");
    }
    request.requireServable(target.slots(key.context()));
    // A file's key derives from its table's id and its columns' names, so a caller cannot lie about
    // either.
    if (!request.files().stream()
        .map(ShareLayout::table)
        .distinct()
        .allMatch(id -> registry.isIdOf(request.table(), id))) {
      throw new DeniedException(
          "The request names a file of another table. Read that table instead.");
    }
    request
        .columnsByProducer()
        .forEach(
            (producer, columns) ->
                requireGrant(target, producer, registry.nameOf(request.table()), columns));
    Store table = stores.at(request.table());
    return new AdmittedPass(
        request,
        request instanceof ArrangedRequest arranged
            ? new ArrangedShares(arranged, keys, table)
            : new PassShares((PassRequest) request, keys, table),
        new EncryptionPool.Job(key, target, engine));
  }

  private void requireGrant(
      Target target, String producer, String table, Collection<String> columns) {
    String application = target.application();
    if (registry.applications().info(application, target.key()).issued()) {
      registry.access().requireColumns(application, producer, table, columns);
    } else if (!registry
        .access()
        .ruleOf(application, producer, table, columns)
        .equals(Rule.RECORDS)) {
      throw new DeniedException(
          "Producer %s has put a rule on table %s, so it is served only under a key that the key authority made. Ask with a SQL query, which gets such a key."
              .formatted(quote(producer), quote(table)));
    }
  }
}
