package io.authcsher.pool;

import io.authcsher.lake.IntegrityException;

/**
 * A contributor needs this key to encrypt records for one requester and one pool. Get it from the
 * requester, and not from the server.
 */
public interface PoolPublicKey {
  /** Throws an {@link IntegrityException} if the bytes are damaged, or are something else. */
  static PoolPublicKey fromBytes(byte[] bytes) {
    return LoadedProvider.get().readPublicKey(bytes);
  }

  byte[] toBytes();
}
