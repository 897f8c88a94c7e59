package io.authcsher.pool.internal.api;

import io.authcsher.pool.Pool;
import io.authcsher.pool.PoolAnswer;
import io.authcsher.pool.PoolKey;
import io.authcsher.pool.PoolPublicKey;
import io.authcsher.pool.internal.message.Response;
import io.authcsher.pool.internal.record.StoredPool;
import io.authcsher.pool.internal.requester.Requester;
import java.nio.file.Path;

/** Implements {@link PoolKey} with a requester's secrets. */
final class RequesterKey extends PoolKey {
  private final Requester requester;

  RequesterKey(Requester requester) {
    this.requester = requester;
  }

  static Requester requesterOf(PoolKey key) {
    return ((RequesterKey) key).requester;
  }

  @Override
  public void save(Path file) {
    requester.save(file);
  }

  @Override
  public PoolPublicKey publicKey(Pool pool) {
    return new RequesterPublicKey(
        requester.newPublicKeys(StoredPool.open(PlacedPool.placeOf(pool))));
  }

  @Override
  public PoolAnswer open(byte[] response) {
    return requester.open(Response.fromBytes(response));
  }
}
