package io.authcsher.pool.internal.requester;

import static io.authcsher.lake.internal.common.codec.Codecs.SECRET;

import io.authcsher.he.BfvSecret;
import io.authcsher.he.Keystream;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.util.UUID;

/**
 * Holds the contents of a requester's key file.
 *
 * @param fromFirstRelease true for a key of 0.1.0, which had one secret for all pools
 */
record Seed(Secret secret, boolean fromFirstRelease) {
  private static final String FIRST_FIELD = "poolSeed";
  private static final String FIELD = "seedOfPools";

  static final Codec<Seed> CODEC =
      Codec.object(
          (seed, out) -> out.put(seed.fromFirstRelease ? FIRST_FIELD : FIELD, SECRET, seed.secret),
          in -> new Seed(in.get(in.has(FIELD) ? FIELD : FIRST_FIELD, SECRET), !in.has(FIELD)));

  /**
   * Returns the secret of one pool's records. The manifest alone cannot select the shared secret,
   * since a server can change it.
   */
  BfvSecret recordSecret(UUID pool, boolean keyPerPool) {
    Secret derived =
        fromFirstRelease && !keyPerPool
            ? secret.derive("pool", "records")
            : secret.derive("pool", "records", pool);
    return new BfvSecret(new Keystream(derived.bytes(), 0));
  }
}
