package io.authcsher.pool.internal.api;

import io.authcsher.pool.PoolPublicKey;
import io.authcsher.pool.internal.record.PublicKeys;

/** Implements {@link PoolPublicKey}. */
public final class RequesterPublicKey extends PoolPublicKey {
  private final PublicKeys keys;

  RequesterPublicKey(PublicKeys keys) {
    this.keys = keys;
  }

  public static PublicKeys keysOf(PoolPublicKey key) {
    return ((RequesterPublicKey) key).keys;
  }

  @Override
  public byte[] toBytes() {
    return keys.toBytes();
  }
}
