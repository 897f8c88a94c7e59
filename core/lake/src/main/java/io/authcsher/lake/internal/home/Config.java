package io.authcsher.lake.internal.home;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.he.Engine;
import io.authcsher.he.HeException;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.state.KmsProtection;
import io.authcsher.lake.internal.authority.state.Protection;
import io.authcsher.lake.internal.authority.state.State;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.S3aSettings;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.common.store.Trust;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A home's settings, as the things that they stand for. A relative path starts at the home. */
public record Config(HomeLayout home, Map<String, String> settings, S3aSettings s3a, Clock clock) {
  public Config(HomeLayout home, Map<String, String> settings) {
    this(home, settings, S3aSettings.NONE, Clock.SYSTEM);
  }

  public static Config load(Settings settings) {
    return load(settings, Clock.SYSTEM);
  }

  static Config load(Settings settings, Clock clock) {
    return new Config(
        new HomeLayout(Path.of(settings.folder())), settings.load(), settings.s3a(), clock);
  }

  /** Loads a home's settings if it exists. A party that needs stores and no keys may have none. */
  public static Config loadIfPresent(Settings settings) {
    return Files.exists(Path.of(settings.folder(), Settings.FILE))
        ? load(settings)
        : unsaved(settings);
  }

  /** Returns the settings of a home that is yet to be made, and reads no file. */
  static Config unsaved(Settings settings) {
    return new Config(
        new HomeLayout(Path.of(settings.folder())),
        settings.over(Map.of()),
        settings.s3a(),
        Clock.SYSTEM);
  }

  /** A bare name is in the lake. */
  public Location locate(String table) {
    return isBareName(table) ? lake().resolve(table) : Location.parse(table);
  }

  public static boolean isBareName(String table) {
    return !table.contains("/") && !table.isBlank() && !table.equals(".") && !table.equals("..");
  }

  public @Nullable String get(String name) {
    return settings.get(name);
  }

  public Trust trust() {
    return new Trust(path("trust").map(Path::toString).orElse(null));
  }

  public Stores stores() {
    boolean follows =
        new Options(settings).choice("s3.hadoop", List.of("follow", "ignore")).equals("follow");
    return new Stores(
        get("s3.endpoint"), get("s3.region"), trust(), follows ? s3a : S3aSettings.NONE);
  }

  /** Returns the folder or prefix that holds the tables with bare names. */
  public Location lake() {
    return location("lake", home.lake());
  }

  public Location seals() {
    return location("seals", home.seals());
  }

  public List<Location> roots() {
    List<String> roots = new Options(settings).names("roots");
    return roots == null ? List.of(lake()) : roots.stream().map(this::parse).toList();
  }

  /** Returns true if the authority's state is this home's to open. */
  public boolean holdsAuthority() {
    return get("state") != null || Files.isDirectory(home.state().path());
  }

  Store stateStore() {
    return stores().at(location("state", home.state()));
  }

  public State state() {
    if (!holdsAuthority()) {
      throw new InvalidInputException(
          "The home %s holds no key authority. Use the authority's own home, or set 'authority' to its URL."
              .formatted(quote(home.folder())));
    }
    return new State(stateStore(), protection(), clock);
  }

  public Protection protection() {
    String kmsKey = get("kms.key");
    Optional<Path> passphrase = path("passphrase.file");
    if (kmsKey != null && passphrase.isPresent()) {
      throw new InvalidInputException("Set 'kms.key' or 'passphrase.file', not both.");
    }
    return kmsKey != null
        ? new KmsProtection(kmsKey, get("kms.endpoint"), get("s3.region"), trust(), clock)
        : passphrase.<Protection>map(Protection.ByPassphrase::new).orElseGet(Protection.None::new);
  }

  public Engine engine() {
    List<Engine> engines;
    try {
      engines = Engine.supported();
    } catch (HeException e) {
      throw new AuthCsherException(String.valueOf(e.getMessage()), e);
    }
    List<String> names =
        Stream.concat(Stream.of("fastest"), engines.stream().map(Config::nameOf)).toList();
    return engines.get(
        Math.max(0, names.indexOf(new Options(settings).choice("engine", names)) - 1));
  }

  public static String nameOf(Engine engine) {
    return engine.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Optional<Path> path(String name) {
    return Optional.ofNullable(get(name)).map(this::inHome);
  }

  private Location location(String name, Location otherwise) {
    return Optional.ofNullable(get(name)).map(this::parse).orElse(otherwise);
  }

  private Location parse(String text) {
    return Location.parse(text.contains(":/") ? text : inHome(text).toString());
  }

  private Path inHome(String text) {
    try {
      return home.folder().resolve(text);
    } catch (InvalidPathException e) {
      throw new InvalidInputException(
          "%s is not a usable path. Correct that setting.".formatted(quote(text)));
    }
  }
}
