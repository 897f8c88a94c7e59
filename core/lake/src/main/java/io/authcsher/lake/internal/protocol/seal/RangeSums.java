package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.Fold;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.common.crypto.UniformResidues;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The five range sums of all of a seal's exact ciphertexts that have one number of limbs. The
 * primes share them. Each ciphertext enters under a rotation of its own, so one that is too large
 * shows whatever the others hold.
 */
final class RangeSums implements AutoCloseable {
  private final PublicKey key;
  private final int limbs;
  private final Engine engine;
  private final Map<IntegerScheme, Fold> folds = new LinkedHashMap<>();

  RangeSums(PublicKey key, int limbs, Engine engine) {
    this.key = key;
    this.limbs = limbs;
    this.engine = engine;
  }

  void add(IntegerScheme prime, byte[] wire, int offset) {
    folds
        .computeIfAbsent(prime, absent -> new Fold(key, limbs, engine, prime.modulus(), 0))
        .add(wire, offset);
  }

  /** Returns the sums, multiplied by their primes, or none if nothing was added. */
  List<byte[]> finish() {
    List<byte[]> sums = new ArrayList<>();
    folds.forEach(
        (prime, fold) -> {
          List<byte[]> own = fold.finish();
          for (int at = 0; at < own.size(); at++) {
            if (at == sums.size()) {
              sums.add(covered(prime, own.get(at), null));
            } else {
              sums.set(at, covered(prime, own.get(at), sums.get(at)));
            }
          }
        });
    return sums;
  }

  @Override
  public void close() {
    folds.values().forEach(Fold::close);
  }

  /** Uniform slots are added, so that empty ones do not show. */
  private byte[] covered(IntegerScheme prime, byte[] own, byte @Nullable [] others) {
    long[] uniform = new UniformResidues(prime).next(key.context().ringSize());
    try (Ciphertext folded = Ciphertext.read(key, own);
        Ciphertext sum = prime.truncate(folded, limbs);
        Ciphertext cover = prime.encrypt(key, limbs, uniform);
        Ciphertext covered = sum.add(cover);
        Ciphertext whole = covered.multiply(prime.modulus());
        Ciphertext earlier = others == null ? null : Ciphertext.read(key, others);
        Ciphertext all = earlier == null ? null : earlier.add(whole)) {
      return (all == null ? whole : all).toBytes();
    }
  }
}
