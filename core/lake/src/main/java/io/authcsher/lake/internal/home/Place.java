package io.authcsher.lake.internal.home;

import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A location and its store, for data that no key authority keeps track of. */
public record Place(Location location, Store store) {
  /** A bare name is in the home's lake. The home need not exist. */
  public static Place of(Settings settings, String name) {
    Config config = Config.loadIfPresent(settings);
    Location location = config.locate(name);
    return new Place(location, config.stores().at(location));
  }

  public static Place of(Path home, Map<String, String> overrides, String name) {
    return of(new Settings(Settings.of(home).folder(), overrides), name);
  }

  /**
   * Returns what the settings and their home say of stores, for machines that do not have that
   * home.
   */
  public static Settings portable(Settings settings) {
    Map<String, String> stores = new HashMap<>(Config.loadIfPresent(settings).settings());
    stores.keySet().retainAll(Set.of("s3.endpoint", "s3.hadoop", "s3.region", "trust"));
    return new Settings(settings.folder(), stores, settings.s3a());
  }

  /** Returns the last part of the location. */
  public String name() {
    return location.text().substring(location.text().lastIndexOf('/') + 1);
  }
}
