package io.authcsher.cli.common;

import io.authcsher.lake.Home;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Config;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Option;

public final class HomeOption {
  public static final String LOCATION = "A name in the home's lake, a path, or s3://bucket/prefix.";

  private static final Set<String> PATHS =
      Set.of("keeper.token.file", "lake", "passphrase.file", "seals", "state", "trust");

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "The home folder. Default: AUTHCSHER_HOME, or ~/.authcsher.")
  public Path folder = Settings.defaultFolder();

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Overrides one of the home's settings, such as producer or keeper.")
  public Map<String, String> overrides = new LinkedHashMap<>();

  /**
   * Returns the home's settings with the overrides. A typed path is relative to the working folder,
   * while one in the home's file is relative to the home.
   */
  public Settings settings() {
    Map<String, String> given = new HashMap<>(overrides);
    given.replaceAll(
        (name, value) ->
            PATHS.contains(name) && !value.isBlank() ? fromHome(Location.parse(value)) : value);
    return new Settings(Settings.of(folder).folder(), given);
  }

  public Home open() {
    Home home = Home.open(folder);
    for (Map.Entry<String, String> setting : settings().overrides().entrySet()) {
      home = home.with(setting.getKey(), setting.getValue());
    }
    return home;
  }

  public Config config() {
    return Config.load(settings());
  }

  public Wiring wiring() {
    return new Wiring(settings());
  }

  /** A path inside the home stays relative to it, so that the home can be copied. */
  private String fromHome(Location location) {
    Location home = Location.of(folder);
    return location.isWithin(home) && !location.equals(home)
        ? home.path().relativize(location.path()).toString()
        : location.text();
  }
}
