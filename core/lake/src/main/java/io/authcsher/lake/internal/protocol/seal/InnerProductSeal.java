package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.Fold;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.PublicKey;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.crypto.UniformResidues;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A seal that arranged passes are still being folded into, under any number of primes. */
public final class InnerProductSeal implements AutoCloseable {
  private final UUID id;
  private final PublicKey key;
  private final Target target;
  private final Engine engine;
  private final Map<IntegerScheme, Fold> folds = new LinkedHashMap<>();
  private final Map<IntegerScheme, BitResiduals> bits = new LinkedHashMap<>();
  private final Set<Tags> tags = new LinkedHashSet<>();
  private long ciphertexts;

  public InnerProductSeal(UUID id, PublicKey key, Target target, Engine engine) {
    this.id = id;
    this.key = key;
    this.target = target;
    this.engine = engine;
  }

  public UUID id() {
    return id;
  }

  /** Takes on that many more ciphertexts, unless the range check could not bound them all. */
  public boolean admit(Target of, int more, Set<Tags> covered) {
    if (more > ExactPlanner.MAX_CIPHERTEXTS) {
      throw new IllegalArgumentException("no seal covers that many ciphertexts");
    }
    if (!of.equals(target) || ciphertexts + more > ExactPlanner.MAX_CIPHERTEXTS) {
      return false;
    }
    ciphertexts += more;
    tags.addAll(covered);
    return true;
  }

  public Fold foldFor(IntegerScheme prime) {
    return folds.computeIfAbsent(
        prime,
        absent ->
            new Fold(key, target.limbs(), engine, prime.modulus(), Seal.InnerProducts.REPETITIONS));
  }

  public BitResiduals bitResidualsFor(IntegerScheme prime, Supplier<SwitchKey> relinearization) {
    return bits.computeIfAbsent(
        prime, absent -> new BitResiduals(key, relinearization, prime, engine));
  }

  /**
   * The primes share the five range sums. Each ciphertext enters them under a rotation of its own,
   * so one that is too large shows whatever the others hold.
   */
  public void writeTo(Seal.Sink sink) {
    List<byte[]> sums = new ArrayList<>();
    folds.forEach(
        (prime, fold) -> {
          List<byte[]> own = fold.finish();
          for (int at = 0; at < own.size(); at++) {
            if (at >= Fold.RANGE_SUMS) {
              sums.add(totalOnly(prime, own.get(at)));
            } else if (at == sums.size()) {
              sums.add(rangeSum(prime, own.get(at), null));
            } else {
              sums.set(at, rangeSum(prime, own.get(at), sums.get(at)));
            }
          }
        });
    bits.values().forEach(residuals -> sums.addAll(residuals.finish()));
    sink.write(
        new Seal(
            id,
            target,
            ciphertexts,
            tags,
            new Seal.InnerProducts(List.copyOf(folds.keySet()), List.copyOf(bits.keySet()))),
        sums);
  }

  @Override
  public void close() {
    folds.values().forEach(Fold::close);
    bits.values().forEach(BitResiduals::close);
  }

  /** Uniform slots are added, so that empty ones do not show. */
  private byte[] rangeSum(IntegerScheme prime, byte[] own, byte @Nullable [] others) {
    double[] uniform =
        Arrays.stream(new UniformResidues(prime).next(key.context().ringSize()))
            .asDoubleStream()
            .toArray();
    try (Ciphertext folded = Ciphertext.read(key, own);
        Ciphertext sum = prime.truncate(folded, target.limbs());
        Ciphertext cover = prime.encrypt(key, target.limbs(), uniform);
        Ciphertext covered = sum.add(cover);
        Ciphertext whole = covered.multiply(prime.modulus());
        Ciphertext earlier = others == null ? null : Ciphertext.read(key, others);
        Ciphertext all = earlier == null ? null : earlier.add(whole)) {
      return (all == null ? whole : all).toBytes();
    }
  }

  /** The slots of a residual are weighted shares, so only their sum may leave. */
  private byte[] totalOnly(IntegerScheme prime, byte[] residual) {
    try (Ciphertext folded = Ciphertext.read(key, residual);
        Ciphertext sum = prime.truncate(folded, ExactPlanner.LEAST_LIMBS);
        Ciphertext total = prime.keepOnlyTotal(sum, key);
        Ciphertext once = prime.rescale(total);
        Ciphertext twice = prime.rescale(once)) {
      return twice.toBytes();
    }
  }
}
