package io.authcsher.lake.internal.scheme.keys;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.util.UUID;

/** A one-sided table's mask key, as each file carries it for holders of the storage key. */
public final class MaskKeys {
  private MaskKeys() {}

  public static byte[] wrap(Secret storage, UUID file, Secret mask) {
    return cipher(storage, file).encrypt(0, mask.bytes());
  }

  public static Secret unwrap(Secret storage, UUID file, byte[] wrapped) {
    return new Secret(
        cipher(storage, file)
            .decrypt(0, wrapped, 0, wrapped.length)
            .orElseThrow(
                () ->
                    new IntegrityException(
                        "The table was written with another storage key. Use its producer's"
                            + " keeper.")));
  }

  private static ChunkCipher cipher(Secret storage, UUID file) {
    return new ChunkCipher(storage.derive("mask-key", file));
  }
}
