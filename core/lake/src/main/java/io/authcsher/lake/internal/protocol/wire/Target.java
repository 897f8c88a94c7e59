package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static java.util.Objects.requireNonNull;

import io.authcsher.he.Context;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.common.codec.Codec;
import java.util.UUID;

/**
 * The application's key that a pass is encrypted under, and how many of its primes it uses.
 *
 * @param modulus BGV's plaintext modulus, or 0 for CKKS
 */
public record Target(String application, UUID key, int limbs, long modulus) {
  public static final Codec<Target> CODEC =
      Codec.object(
          (target, out) ->
              out.put("application", TEXT, target.application)
                  .put("key", ID, target.key)
                  .put("limbs", INT, target.limbs)
                  .put("modulus", LONG, target.modulus),
          in ->
              new Target(
                  in.get("application", TEXT),
                  in.get("key", ID),
                  in.get("limbs", INT),
                  in.get("modulus", LONG)));

  public Target {
    Names.require(application);
    requireNonNull(key);
    if (modulus != 0) {
      requireNonNull(IntegerScheme.of(modulus));
    }
  }

  public boolean isExact() {
    return modulus != 0;
  }

  /** Returns the same key and limbs under the plaintext prime with that number. */
  public Target under(int prime) {
    return new Target(application, key, limbs, primes().get(prime).modulus());
  }

  public Target withLimbs(int count) {
    return new Target(application, key, count, modulus);
  }

  /** Returns the plaintext prime of an exact target. */
  public IntegerScheme prime() {
    return IntegerScheme.of(modulus);
  }

  /** Returns the primes that its own is one of, or the standard ones for CKKS. */
  public Primes primes() {
    return isExact() ? Primes.around(modulus) : Primes.STANDARD;
  }

  public int slots(Context context) {
    return isExact() ? context.ringSize() : context.slots();
  }
}
