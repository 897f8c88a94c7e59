package io.authcsher.pool;

import io.authcsher.lake.IntegrityException;
import io.authcsher.pool.internal.record.PublicKeys;

/**
 * What a contributor needs of a requester, for one pool. Get it from the requester, and not from
 * the server.
 */
public final class PoolPublicKey {
  final PublicKeys keys;

  PoolPublicKey(PublicKeys keys) {
    this.keys = keys;
  }

  /** Throws an {@link IntegrityException} if the bytes are damaged, or are something else. */
  public static PoolPublicKey fromBytes(byte[] bytes) {
    return new PoolPublicKey(PublicKeys.fromBytes(bytes));
  }

  public byte[] toBytes() {
    return keys.toBytes();
  }
}
