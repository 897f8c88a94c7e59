package io.authcsher.lake.internal.home;

import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Trust;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.HttpAuthority;
import io.authcsher.lake.internal.protocol.wire.Replicas;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.lake.internal.scheme.keys.ConsumerKeys;
import io.authcsher.lake.internal.scheme.keys.Identity;
import io.authcsher.lake.internal.scheme.keys.KeeperKeys;
import io.authcsher.lake.internal.scheme.keys.ProducerKeys;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One party's line to the key authority, with what it has been told. */
final class Connection {
  /** A revoked grant or an expelled party can go on working for this long. */
  private static final Duration REMOTE_MAX_AGE = Duration.ofSeconds(5);

  private record Key(Path home, Caller caller, String urls, Trust trust, Clock clock) {}

  // A process has one for each party, since executors wire themselves up anew for every task.
  private static final Map<Key, Connection> REMOTE = new ConcurrentHashMap<>();

  final Registry registry;
  private final Identity identity;
  private @Nullable ProducerKeys producerKeys;
  private @Nullable KeeperKeys keeperKeys;
  private @Nullable ConsumerKeys consumerKeys;

  private Connection(Config config, Caller caller, Duration maxAge) {
    this.identity = config.home().identity(caller);
    this.registry =
        new Registry(
            authority(config, caller, identity::signer),
            maxAge,
            config.holdsAuthority() ? config.home().lake() : null,
            config.clock());
  }

  static Connection of(Config config, Caller caller) {
    String urls = config.get("authority");
    return urls == null
        ? new Connection(config, caller, Duration.ZERO)
        : REMOTE.computeIfAbsent(
            new Key(config.home().folder(), caller, urls, config.trust(), config.clock()),
            key -> new Connection(config, caller, REMOTE_MAX_AGE));
  }

  static Authority authority(Config config, Caller caller, Supplier<Signer> signer) {
    String urls = config.get("authority");
    return urls == null
        ? config.state().as(caller)
        : HttpAuthority.at(
            new Replicas(
                Service.AUTHORITY,
                urls,
                config.trust(),
                () ->
                    CallerToken.issue(
                        caller.role(), signer.get(), Service.AUTHORITY, config.clock().instant())));
  }

  synchronized ProducerKeys producerKeys() {
    if (producerKeys == null) {
      producerKeys =
          new ProducerKeys(identity::signer, registry.maxAge(), registry.authority()::rootKeys);
    }
    return producerKeys;
  }

  // These two are asked for once a file. Keys never change, and grants are checked apart from them.
  synchronized KeeperKeys keeperKeys() {
    if (keeperKeys == null) {
      keeperKeys = new KeeperKeys(REMOTE_MAX_AGE, registry.authority()::storageKey);
    }
    return keeperKeys;
  }

  synchronized ConsumerKeys consumerKeys() {
    if (consumerKeys == null) {
      consumerKeys =
          new ConsumerKeys(
              identity::signer,
              REMOTE_MAX_AGE,
              name ->
                  registry.authority().tableKeys(name.producer(), name.table(), name.generation()));
    }
    return consumerKeys;
  }
}
