package io.authcsher.lake.internal.home;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.scheme.keys.KeyFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** A companion scheme. It has one kind of secret key, which no authority knows of. */
public enum Companion {
  AUDIT,
  DATAFLOW,
  POOL;

  public Path defaultKey(Settings home) {
    return Path.of(home.folder(), toString(), "default.key");
  }

  public <T> T readKey(Path file, Codec<T> codec) {
    if (!Files.exists(file)) {
      throw new InvalidInputException(
          "There is no %s key at %s. Make one with 'authcsher %s init', or name the right file."
              .formatted(this, quote(file), this));
    }
    return KeyFiles.read(file, codec).header();
  }

  /** Returns the name of the scheme's command, which is also that of its folder in a home. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
