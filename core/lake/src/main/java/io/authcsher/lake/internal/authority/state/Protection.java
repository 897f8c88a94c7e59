package io.authcsher.lake.internal.authority.state;

import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.Passphrase;
import java.nio.file.Path;

/** Protects the keys in the authority's stored state. */
public sealed interface Protection permits Protection.None, Protection.ByPassphrase, KmsProtection {
  /** A new key, and what must be stored to get it again. */
  record Lock(Secret key, byte[] stored) {}

  /** Returns the name of the setting that selects this protection. */
  String kind();

  Lock newLock();

  Secret unlock(byte[] stored);

  /** Protects nothing, which suits a home that holds every party's keys anyway. */
  record None() implements Protection {
    @Override
    public String kind() {
      return "none";
    }

    @Override
    public Lock newLock() {
      Secret key = Secret.generate();
      return new Lock(key, key.bytes());
    }

    @Override
    public Secret unlock(byte[] stored) {
      if (stored.length != Secret.BYTES) {
        throw Format.RECORD.damaged();
      }
      return new Secret(stored);
    }
  }

  record ByPassphrase(Path file) implements Protection {
    @Override
    public String kind() {
      return "passphrase.file";
    }

    @Override
    public Lock newLock() {
      byte[] salt = Secret.generate().bytes();
      return new Lock(unlock(salt), salt);
    }

    @Override
    public Secret unlock(byte[] salt) {
      return Passphrase.read(file).stretch(salt);
    }
  }
}
