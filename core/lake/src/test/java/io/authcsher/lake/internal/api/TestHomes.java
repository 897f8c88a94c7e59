package io.authcsher.lake.internal.api;

import io.authcsher.lake.Home;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.home.Settings;
import java.nio.file.Path;

/** Opens a home on another clock than the system's, which the public API cannot do. */
public final class TestHomes {
  private TestHomes() {}

  public static Home open(Path folder, Clock clock) {
    return new LakeHome(Settings.of(folder), clock);
  }
}
