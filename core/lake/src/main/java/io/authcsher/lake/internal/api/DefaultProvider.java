package io.authcsher.lake.internal.api;

import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Home;
import io.authcsher.lake.LakeProvider;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Setup;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
import java.nio.file.Path;

/** The provider that the jar's service file names. */
public final class DefaultProvider implements LakeProvider {
  @Override
  public Path defaultHome() {
    return Settings.defaultFolder();
  }

  @Override
  public Home initHome(Path folder) {
    Setup.createHome(Settings.of(folder), Setup.DEFAULT_APPLICATION, Setup.DEFAULT_DEPTH);
    return openHome(folder);
  }

  @Override
  public Home openHome(Path folder) {
    return new LakeHome(Settings.of(folder), Clock.SYSTEM);
  }

  @Override
  public Encrypted readEncrypted(byte[] bytes) {
    return new EncryptedValue(ValueCodec.read(bytes));
  }
}
