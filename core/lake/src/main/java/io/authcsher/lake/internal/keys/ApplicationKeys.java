package io.authcsher.lake.internal.keys;

import static io.authcsher.lake.internal.codec.Codecs.SECRET;

import io.authcsher.he.SecretKey;
import io.authcsher.lake.internal.codec.Codec;
import io.authcsher.lake.internal.codec.Format;
import io.authcsher.lake.internal.crypto.Secret;
import io.authcsher.lake.internal.crypto.Wrapping;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** The HE secret keys in an application's folder, each with the key that opens its seals. */
public record ApplicationKeys(Path folder) {
  private static final Codec<Secret> HEADER = SECRET.inField("wrapping");

  /** Returns the public key that seals and results for it are encrypted to. */
  public byte[] add(SecretKey key) {
    Secret wrapping = Secret.generate();
    KeyFiles.create(fileOf(key.keyId()), HEADER, wrapping, List.of(key.toBytes()));
    return Wrapping.publicKeyOf(wrapping);
  }

  public Secret wrapping(UUID id) {
    return KeyFiles.read(fileOf(id), HEADER).header();
  }

  /** The caller closes it. */
  public SecretKey secretKey(UUID id) {
    List<byte[]> parts = KeyFiles.read(fileOf(id), HEADER).parts();
    if (parts.size() != 1) {
      throw Format.KEYS.damaged();
    }
    return SecretKey.read(parts.get(0));
  }

  private Path fileOf(UUID id) {
    return folder.resolve(id + ".secret");
  }
}
