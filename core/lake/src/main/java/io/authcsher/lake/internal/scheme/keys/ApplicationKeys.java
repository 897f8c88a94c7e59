package io.authcsher.lake.internal.scheme.keys;

import static io.authcsher.lake.internal.common.codec.Codecs.SECRET;

import io.authcsher.he.SecretKey;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.signing.Wrapping;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/**
 * The HE secret keys in an application's folder, each with the key that opens its seals.
 *
 * @param issued finds a key that the key authority made, which joins the folder on its first use
 */
public record ApplicationKeys(Path folder, Function<UUID, Optional<Issued>> issued) {
  private static final Codec<Secret> HEADER = SECRET.inField("wrapping");

  /** A secret key, encrypted to the wrapping key of one of the application's own keys. */
  public record Issued(UUID wrappedTo, byte[] secret) {}

  public ApplicationKeys(Path folder) {
    this(folder, id -> Optional.empty());
  }

  /** Returns the public key that seals and results for it are encrypted to. */
  public byte[] add(SecretKey key) {
    Secret wrapping = Secret.generate();
    KeyFiles.create(fileOf(key.keyId()), HEADER, wrapping, List.of(key.toBytes()));
    return Wrapping.publicKeyOf(wrapping);
  }

  public Secret wrapping(UUID id) {
    return read(id).header();
  }

  /** Loads a secret key, which the caller must close. */
  public SecretKey secretKey(UUID id) {
    List<byte[]> parts = read(id).parts();
    if (parts.size() != 1) {
      throw Format.KEYS.damaged();
    }
    return SecretKey.read(parts.get(0));
  }

  private Format.Message<Secret> read(UUID id) {
    if (!Files.exists(fileOf(id))) {
      issued.apply(id).ifPresent(key -> keep(id, key));
    }
    return KeyFiles.read(fileOf(id), HEADER);
  }

  private void keep(UUID id, Issued key) {
    Secret wrapping = KeyFiles.read(fileOf(key.wrappedTo()), HEADER).header();
    byte[] secret = Wrapping.unwrap(wrapping, key.secret()).orElseThrow(Format.KEYS::damaged);
    try {
      KeyFiles.create(fileOf(id), HEADER, wrapping, List.of(secret));
    } catch (InvalidInputException exists) {
      // Another process has fetched the same key meanwhile.
    }
  }

  private Path fileOf(UUID id) {
    return folder.resolve(id + ".secret");
  }
}
