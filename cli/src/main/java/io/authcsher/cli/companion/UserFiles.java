package io.authcsher.cli.companion;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.store.LocalStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads and writes the small binary files that a command is given by name. */
final class UserFiles {
  private UserFiles() {}

  static byte[] read(Path file, int maxBytes) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw new InvalidInputException(
            "%s has over %s bytes, too many for what it should be. Check the name."
                .formatted(quote(file), maxBytes));
      }
      return bytes;
    } catch (IOException e) {
      throw new InvalidInputException(
          "Could not read %s (%s). Check the name and its permissions.".formatted(quote(file), e));
    }
  }

  /** Throws if the file exists. Commands call this before the work whose result would go there. */
  static void requireAbsent(Path file) {
    if (Files.exists(file)) {
      throw exists(file);
    }
  }

  /** Writes the file whole or not at all, and never over another. */
  static void create(Path file, byte[] bytes) {
    Path absolute = file.toAbsolutePath();
    if (!new LocalStore(requireNonNull(absolute.getParent()))
        .create(absolute.getFileName().toString(), bytes)) {
      throw exists(file);
    }
  }

  private static InvalidInputException exists(Path file) {
    return new InvalidInputException(
        "%s exists. Delete it, or choose another name.".formatted(quote(file)));
  }
}
