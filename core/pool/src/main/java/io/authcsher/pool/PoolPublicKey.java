package io.authcsher.pool;

import io.authcsher.lake.IntegrityException;

/**
 * A contributor needs this key to encrypt records for one requester and one pool. Get it from the
 * requester, and not from the server.
 */
public abstract class PoolPublicKey {
  /** Programs get instances from the library, and do not extend this class. */
  protected PoolPublicKey() {}

  /** Throws an {@link IntegrityException} if the bytes are damaged, or are something else. */
  public static PoolPublicKey fromBytes(byte[] bytes) {
    return LoadedProvider.get().readPublicKey(bytes);
  }

  public abstract byte[] toBytes();
}
