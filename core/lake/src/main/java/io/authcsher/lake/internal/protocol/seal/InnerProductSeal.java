package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.IntegerSum;
import io.authcsher.he.PublicKey;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A seal that arranged passes are still being folded into, under any number of primes. */
public final class InnerProductSeal implements AutoCloseable {
  private final UUID id;
  private final PublicKey key;
  private final Target target;
  private final Engine engine;
  private final RangeSums whole;
  private final RangeSums ofFillers;
  private final Map<IntegerScheme, List<IntegerSum>> residuals = new LinkedHashMap<>();
  private final Map<IntegerScheme, BitResiduals> bits = new LinkedHashMap<>();
  private final Set<Tags> tags = new LinkedHashSet<>();
  private long ciphertexts;
  private long fillers;

  public InnerProductSeal(UUID id, PublicKey key, Target target, Engine engine) {
    this.id = id;
    this.key = key;
    this.target = target;
    this.engine = engine;
    this.whole = new RangeSums(key, target.limbs(), engine);
    this.ofFillers = new RangeSums(key, ExactPlanner.LEAST_LIMBS, engine);
  }

  public UUID id() {
    return id;
  }

  /**
   * Takes on that many more ciphertexts, unless the range check could not bound them all.
   *
   * @param shorter how many of them are fillers with fewer limbs than the target
   */
  public boolean admit(Target of, int more, int shorter, Set<Tags> covered) {
    if (more > ExactPlanner.MAX_CIPHERTEXTS) {
      throw new IllegalArgumentException("no seal covers that many ciphertexts");
    }
    if (!of.equals(target) || ciphertexts + more > ExactPlanner.MAX_CIPHERTEXTS) {
      return false;
    }
    ciphertexts += more;
    fillers += shorter;
    tags.addAll(covered);
    return true;
  }

  /** Every ciphertext must be added, so that its noise is bounded over all of its limbs. */
  public void addToRangeSums(IntegerScheme prime, int limbs, byte[] wire, int offset) {
    if (limbs != target.limbs() && limbs != ExactPlanner.LEAST_LIMBS) {
      throw new IllegalArgumentException("no range sums have that many limbs");
    }
    (limbs == target.limbs() ? whole : ofFillers).add(prime, wire, offset);
  }

  /** Returns the sums that the inner products are added to. They need only the fewest limbs. */
  public List<IntegerSum> residualsFor(IntegerScheme prime) {
    return residuals.computeIfAbsent(
        prime,
        absent ->
            Stream.generate(() -> familyOf(prime).zero(ExactPlanner.LEAST_LIMBS))
                .limit(Seal.InnerProducts.REPETITIONS)
                .toList());
  }

  public BitResiduals bitResidualsFor(IntegerScheme prime, Supplier<SwitchKey> relinearization) {
    // The shares that the bits are made from may be in an earlier seal, and this one then has
    // residuals of zero under their prime.
    residualsFor(prime);
    int limbs = new NoiseModel(key.context().ringSize(), target.primes()).claimLimbs();
    return bits.computeIfAbsent(
        prime, absent -> new BitResiduals(familyOf(prime), limbs, relinearization));
  }

  public void writeTo(Seal.Sink sink) {
    List<byte[]> sums = new ArrayList<>(whole.finish());
    residuals.forEach((prime, own) -> own.forEach(sum -> sums.add(totalOnly(prime, sum))));
    bits.values().forEach(own -> sums.addAll(own.finish()));
    sums.addAll(ofFillers.finish());
    sink.write(
        new Seal(
            id,
            target,
            ciphertexts - fillers,
            tags,
            new Seal.InnerProducts(
                List.copyOf(residuals.keySet()), List.copyOf(bits.keySet()), fillers)),
        sums);
  }

  @Override
  public void close() {
    whole.close();
    ofFillers.close();
    residuals.values().forEach(own -> own.forEach(IntegerSum::close));
    bits.values().forEach(BitResiduals::close);
  }

  private IntegerSum.Family familyOf(IntegerScheme prime) {
    return new IntegerSum.Family(key, prime, engine);
  }

  /** The slots of a residual are weighted shares, so only their sum may leave. */
  private byte[] totalOnly(IntegerScheme prime, IntegerSum residual) {
    try (Ciphertext sum = residual.finish();
        Ciphertext total = prime.keepOnlyTotal(sum, key);
        Ciphertext once = prime.rescale(total);
        Ciphertext twice = prime.rescale(once)) {
      return twice.toBytes();
    }
  }
}
