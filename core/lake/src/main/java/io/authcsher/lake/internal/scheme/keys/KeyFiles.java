package io.authcsher.lake.internal.scheme.keys;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.LocalStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/**
 * Secret keys on disk: for their owner's eyes only, never overwritten, and never read if damaged.
 */
public final class KeyFiles {
  private KeyFiles() {}

  public static <T> void create(Path file, Codec<T> codec, T keys, List<byte[]> parts) {
    create(file, Format.KEYS.encodeWithChecksum(codec, keys, parts));
  }

  public static void create(Path file, byte[] bytes) {
    try {
      Path folder = requireNonNull(file.toAbsolutePath().getParent());
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      if (!new LocalStore(folder)
          .createWith(
              file.getFileName().toString(),
              bytes,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
        throw new InvalidInputException(
            "%s exists, and keys are never overwritten. Choose another name or folder."
                .formatted(quote(file)));
      }

    } catch (IOException e) {
      throw new AuthCsherException(
          "Could not write the key file %s (%s). Check its folder's permissions."
              .formatted(quote(file), e),
          e);
    }
  }

  public static <T> Format.Message<T> read(Path file, Codec<T> codec) {
    try {
      return Format.KEYS.decodeWithChecksum(Files.readAllBytes(file), codec);
    } catch (NoSuchFileException e) {
      throw new InvalidInputException(
          "The key file %s is missing. Point AUTHCSHER_HOME at a home folder that has it, or restore it from a backup."
              .formatted(quote(file)));
    } catch (IntegrityException e) {
      throw new IntegrityException(
          "The key file %s cannot be read. %s".formatted(quote(file), e.getMessage()));
    } catch (IOException e) {
      throw new AuthCsherException(
          "Could not read the key file %s (%s). Check its permissions.".formatted(quote(file), e),
          e);
    }
  }
}
