package io.authcsher.lake.internal.home;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.he.BootstrapKey;
import io.authcsher.he.Context;
import io.authcsher.he.PublicKey;
import io.authcsher.he.SecretKey;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.state.Protection;
import io.authcsher.lake.internal.authority.state.State;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.ApplicationKeys;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** Makes homes and keys. Nothing here replaces a key. */
public final class Setup {
  public static final String DEFAULT_APPLICATION = HomeLayout.DEFAULT_NAME;
  public static final int DEFAULT_DEPTH = 3;

  /** Queries with more than three protected factors use a key of this depth. */
  public static final int DEEP_QUERY_DEPTH = 12;

  private Setup() {}

  /** Makes a home with every party, each of which has given the others all grants. */
  public static void createHome(Settings settings, String application, int depth) {
    Names.require(application);
    Planner.contextFor(depth);
    if (settings.overrides().containsKey("authority")) {
      throw new InvalidInputException(
          "A home with a key authority elsewhere is for one party. Name it with --role.");
    }
    Config config = createState(settings);
    Stream.of(Role.PRODUCER, Role.KEEPER, Role.CONSUMER)
        .forEach(role -> addParty(config, new Caller(role, HomeLayout.DEFAULT_NAME)));
    addKey(config, application, depth);
    try {
      Files.createDirectories(config.home().lake().path());
    } catch (IOException e) {
      throw cannotMake(config.home().folder(), e);
    }
    settings.save(); // This comes last, since it marks the home as whole.
  }

  /** Makes a home for the key authority alone. */
  public static void createAuthority(Settings settings) {
    requireWrapped(Config.unsaved(settings));
    createState(settings);
    settings.save();
  }

  /** Makes a home for one party. Returns the public key to enrol it with. */
  public static byte[] createParty(Settings settings, Caller party) {
    Config config = Config.unsaved(settings);
    if (config.get("authority") == null) {
      throw new InvalidInputException(
          "A party's home needs the key authority's URL. Give it with --set"
              + " authority=https://HOST:PORT.");
    }
    Connection.authority(
        config, party, config.home().identity(party)::signer); // This checks the URL.
    claim(config.home().folder());
    byte[] key = config.home().identity(party).create(party.name()).verifyingKey();
    settings.save();
    return key;
  }

  public static void requireWrapped(Config config) {
    if (config.protection() instanceof Protection.None) {
      throw new InvalidInputException(
          "A key authority of its own keeps its keys wrapped. Give a new one the setting"
              + " 'passphrase.file' or 'kms.key', and an existing one 'authcsher keys rewrap'.");
    }
  }

  /**
   * Adds a party to a home that holds its own authority. The parties in it give each other all
   * grants.
   */
  public static void addParty(Config config, Caller party) {
    State state = config.state();
    if (state.parties().find(party).isPresent()) {
      throw new InvalidInputException(
          "The %s is already enrolled. Choose another name.".formatted(party));
    }
    state.enrol(
        party, config.home().identity(party).create(party.name()).verifyingKey(), List.of(), null);
    for (Caller producer : config.home().parties(Role.PRODUCER)) {
      Stream.of(Role.PRODUCER, Role.APPLICATION)
          .flatMap(role -> config.home().parties(role).stream())
          .filter(grantee -> grantee.equals(party) != producer.equals(party))
          .forEach(
              grantee ->
                  state.as(producer).grant(new Grant(producer.name(), grantee, null, null, null)));
    }
  }

  /** Enrols the application if it is new. Its other keys stay in use. */
  public static void addKey(Config config, String application, int depth) {
    addKey(config, application, Planner.contextFor(depth), false);
  }

  public static void addBootstrappingKey(Config config, String application) {
    addKey(config, application, BootstrapKey.bootstrappingContext(), true);
  }

  static void addKey(Config config, String name, Context context, boolean bootstraps) {
    if (config.holdsAuthority()
        && !config.home().identity(new Caller(Role.APPLICATION, name)).exists()) {
      addParty(config, new Caller(Role.APPLICATION, name));
    }
    Caller application = config.home().party(Role.APPLICATION, name);
    Registry registry = Connection.of(config, application).registry;
    registry.enrolment(application); // A mistake must show before the minutes of work.
    try (SecretKey secret = SecretKey.generate(context);
        PublicKey key = secret.newPublicKey();
        SwitchKey relinearization = secret.newRelinearizationKey();
        BootstrapKey bootstrapping = bootstraps ? BootstrapKey.generate(secret) : null) {
      byte[] wrappingKey =
          new ApplicationKeys(config.home().identity(application).folder()).add(secret);
      registry.applications().addKey(name, key, relinearization, bootstrapping, wrappingKey);
    }
  }

  /**
   * Makes the folder of a new home. It may already hold tables and seals, as for a restore, and the
   * companion schemes' keys.
   */
  static void claim(Path folder) {
    try {
      Files.createDirectories(folder);
      try (Stream<Path> files = Files.list(folder)) {
        if (files.anyMatch(
            file ->
                Stream.concat(
                        Stream.of("lake", "seals", "lost+found"),
                        HomeLayout.SCHEME_FOLDERS.stream())
                    .noneMatch(file.getFileName().toString()::equals))) {
          throw new InvalidInputException(
              "%s is not empty, and keys are never overwritten. Use it as it is, or choose another folder."
                  .formatted(quote(folder)));
        }
      }
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    } catch (IOException e) {
      throw cannotMake(folder, e);
    }
  }

  private static Config createState(Settings settings) {
    Config config = Config.unsaved(settings);
    claim(config.home().folder());
    State.create(config.stateStore(), config.protection(), List.of(Secret.generate()), () -> {});
    return config;
  }

  private static AuthCsherException cannotMake(Path folder, IOException cause) {
    return new AuthCsherException(
        "Could not make a home in %s (%s). Check the path and its permissions."
            .formatted(quote(folder), cause),
        cause);
  }
}
