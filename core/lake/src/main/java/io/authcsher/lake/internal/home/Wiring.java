package io.authcsher.lake.internal.home;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Lake;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.consumer.KeyChooser;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.keeper.LocalKeeper;
import io.authcsher.lake.internal.keeper.OneSidedDigits;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.lake.internal.producer.files.VerifiedDigits;
import io.authcsher.lake.internal.producer.plan.OtherProducers;
import io.authcsher.lake.internal.protocol.asking.QueryClient;
import io.authcsher.lake.internal.protocol.seal.SealStore;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.HttpKeeper;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.Replicas;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.lake.internal.scheme.keys.ApplicationKeys;
import io.authcsher.lake.internal.scheme.keys.Identity;
import io.authcsher.lake.internal.scheme.keys.KeeperKeys;
import io.authcsher.lake.internal.scheme.keys.ProducerKeys;
import io.authcsher.lake.internal.table.RecordReader;
import io.authcsher.lake.internal.table.log.TableLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds each party from a home folder, reading that party's keys and no others. */
public final class Wiring {
  private static final Logger LOG = LoggerFactory.getLogger(Wiring.class);
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private final Config config;
  private final Map<Caller, Connection> connections = new ConcurrentHashMap<>();

  public Wiring(Settings settings) {
    this(settings, Clock.SYSTEM);
  }

  public Wiring(Settings settings, Clock clock) {
    this.config = Config.load(settings, clock);
  }

  public Config config() {
    return config;
  }

  public Clock clock() {
    return config.clock();
  }

  public Stores stores() {
    return config.stores();
  }

  /** A bare name is a table in the lake. */
  public Location locate(String table) {
    return Config.isBareName(table) ? lake().locate(table) : Location.parse(table);
  }

  /** Returns the lake's names, as any party can read them. */
  public Lake lake() {
    Caller any = config.home().parties().stream().findFirst().orElseGet(() -> party(Role.PRODUCER));
    return new Lake(registry(any), config.lake());
  }

  /** Returns the lake's names for the producer, which can change those of its own tables. */
  public Lake ownLake() {
    return new Lake(registry(Role.PRODUCER), config.lake());
  }

  /** Returns this home's party of that role. */
  public Caller party(Role role) {
    return config.home().party(role, role == Role.PRODUCER ? config.get("producer") : null);
  }

  public Registry registry(Role role) {
    return registry(party(role));
  }

  public Registry registry(Caller party) {
    return connection(party).registry;
  }

  /**
   * Returns the authority, for questions about what any party may know. The authority's own home
   * has no party, and asks under a name that has no keys.
   */
  public Authority anyAuthority() {
    return config.home().parties().stream()
        .findFirst()
        .map(party -> registry(party).authority())
        .orElseGet(() -> config.state().as(new Caller(Role.KEEPER, "administrator")));
  }

  public TableLog producerLog() {
    return TableLog.inStores(registry(Role.PRODUCER), stores());
  }

  /**
   * Returns the logs as a producer or a keeper reads them, from the store, or else as a consumer
   * does.
   */
  public TableLog anyLog() {
    for (Role role : List.of(Role.PRODUCER, Role.KEEPER)) {
      List<Caller> parties = config.home().parties(role);
      if (!parties.isEmpty()) {
        return TableLog.inStores(registry(parties.get(0)), stores());
      }
    }
    return tableReader().log();
  }

  public ProducerKeys producerKeys() {
    return connection(party(Role.PRODUCER)).producerKeys();
  }

  public TableWriter tableWriter() {
    return new TableWriter(
        producerKeys(),
        registry(Role.PRODUCER),
        stores(),
        OtherProducers.of(new Options(config.settings()), OtherProducers.REFUSE));
  }

  public RecordReader recordReader() {
    return new RecordReader(stores(), new VerifiedDigits(producerKeys()));
  }

  public KeeperKeys keeperKeys() {
    return connection(party(Role.KEEPER)).keeperKeys();
  }

  public RecordReader oneSidedReader() {
    return new RecordReader(stores(), new OneSidedDigits(keeperKeys()));
  }

  public LocalKeeper keeperLogic() {
    return new LocalKeeper(keeperKeys(), registry(Role.KEEPER), stores(), config.engine());
  }

  /** Returns the keeper's logic in this process, serving this home's consumer. */
  public Keeper localKeeper() {
    Caller consumer = party(Role.CONSUMER);
    Registry registry = registry(Role.KEEPER);
    return keeperLogic().serving(() -> registry.enrolment(consumer));
  }

  public TableReader tableReader() {
    String urls = config.get("keeper");
    if (urls != null) {
      return tableReader(
          new HttpKeeper(new Replicas(Service.KEEPER, urls, config.trust(), keeperToken())));
    }
    if (config.home().parties(Role.KEEPER).isEmpty()) {
      throw new InvalidInputException(
          "No keeper is configured. Set 'keeper' in %s to its URL."
              .formatted(quote(config.home().folder().resolve(Settings.FILE))));
    }
    if (!WARNED.getAndSet(true)) {
      LOG.warn(
          "No keeper is configured, so its logic runs in this process. That separates nothing: set"
              + " 'keeper' in {}.",
          Settings.FILE);
    }
    return tableReader(localKeeper());
  }

  public TableReader tableReader(Keeper keeper) {
    Connection consumer = connection(party(Role.CONSUMER));
    return new TableReader(
        consumer.consumerKeys(),
        consumer.registry,
        keeper,
        seals(consumer.registry),
        config.engine(),
        new KeyChooser(consumer.registry.applications(), this::addKeyIfHere));
  }

  /** Returns the opener of an application, or of the only one here if no name is given. */
  public Opener opener(@Nullable String name) {
    Caller application = config.home().party(Role.APPLICATION, name);
    Registry registry = registry(application);
    return new Opener(
        application.name(),
        new ApplicationKeys(
            config.home().identity(application).folder(),
            id -> registry.applications().issuedSecret(application.name(), id)),
        registry.retirements(),
        seals(registry));
  }

  /**
   * Returns the line to the service in the setting 'consumer', for the only application here if no
   * name is given.
   */
  public QueryClient queryClient(@Nullable String name) {
    Identity identity = config.home().identity(config.home().party(Role.APPLICATION, name));
    String url = config.get("consumer");
    if (url == null) {
      throw new InvalidInputException(
          "No consumer is configured. Set 'consumer' in %s to the URL of its service."
              .formatted(quote(config.home().folder().resolve(Settings.FILE))));
    }
    if (url.contains(",")) {
      throw new InvalidInputException(
          "The setting 'consumer' takes one URL, since a service knows only its own queries.");
    }
    return new QueryClient(
        new Replicas(
            Service.CONSUMER,
            url,
            config.trust(),
            () ->
                CallerToken.issue(
                    Role.APPLICATION, identity.signer(), Service.CONSUMER, clock().instant())));
  }

  public SealStore seals(Registry registry) {
    return new SealStore(stores().at(config.seals()), registry);
  }

  private void addKeyIfHere(String application, int depth) {
    if (config.home().identity(new Caller(Role.APPLICATION, application)).exists()) {
      LOG.info(
          "Making a key of depth {} for application {}, which later queries reuse.",
          depth,
          quote(application));
      Setup.addKey(config, application, depth);
    }
  }

  private Supplier<String> keeperToken() {
    Path file = config.path("keeper.token.file").orElse(null);
    Identity identity = config.home().identity(party(Role.CONSUMER));
    return () ->
        file == null
            ? CallerToken.issue(Role.CONSUMER, identity.signer(), Service.KEEPER, clock().instant())
            : issuedToken(file);
  }

  /** Reads the token anew for each request, since its issuer replaces it. */
  private static String issuedToken(Path file) {
    try {
      String token = Files.readString(file).strip();
      if (!token.matches("[\\w.=-]+")) {
        throw new IOException("it holds something else");
      }
      return token;
    } catch (IOException e) {
      throw new InvalidInputException(
          "Could not read a token from %s (%s). Check the setting 'keeper.token.file'."
              .formatted(quote(file), e));
    }
  }

  private Connection connection(Caller party) {
    return connections.computeIfAbsent(party, absent -> Connection.of(config, party));
  }
}
