package io.authcsher.lake.internal.protocol.value;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Computes under BGV, once for each modulus. */
final class ExactArithmetic implements SchemeArithmetic {
  // A rescaling pays only while it takes off most of a prime's worth of noise.
  private static final double WORTH_RESCALING = 0x1p30;

  private final ApplicationDirectory directory;
  private final Lineage lineage;
  private final PublicKey key;
  private final double rounding;

  /** One modulus's ciphertext. */
  private record Residue(IntegerScheme scheme, Ciphertext ciphertext, long factor, double noise) {
    int limbs() {
      return ciphertext.limbs();
    }
  }

  private interface Step {
    Residue apply(Arena arena, IntFunction<Residue> operands);
  }

  ExactArithmetic(ApplicationDirectory directory, Lineage lineage) {
    this.directory = directory;
    this.lineage = lineage;
    this.key = directory.publicKey(lineage.application(), lineage.key());
    this.rounding = NoiseModel.standard(key.context().ringSize()).rounding();
  }

  @Override
  public EncryptedVector add(EncryptedVector left, EncryptedVector right) {
    int scale = Math.max(shapeOf(left).scale(), shapeOf(right).scale());
    BigInteger toLeft = BigInteger.TEN.pow(scale - shapeOf(left).scale());
    BigInteger toRight = BigInteger.TEN.pow(scale - shapeOf(right).scale());
    double magnitude =
        shapeOf(left).magnitude() * toLeft.doubleValue()
            + shapeOf(right).magnitude() * toRight.doubleValue();
    return run(
        scale,
        magnitude,
        List.of(left, right),
        (arena, operands) ->
            add(arena, shifted(operands.apply(0), toLeft), shifted(operands.apply(1), toRight)));
  }

  @Override
  public EncryptedVector negate(EncryptedVector a) {
    return run(
        shapeOf(a).scale(),
        shapeOf(a).magnitude(),
        List.of(a),
        (arena, operands) -> times(arena, operands.apply(0), -1, operands.apply(0).factor()));
  }

  @Override
  public EncryptedVector multiply(EncryptedVector left, EncryptedVector right) {
    return run(
        shapeOf(left).scale() + shapeOf(right).scale(),
        shapeOf(left).magnitude() * shapeOf(right).magnitude(),
        List.of(left, right),
        (arena, operands) ->
            multiply(
                arena,
                quietened(arena, operands.apply(0), 1),
                quietened(arena, operands.apply(1), 1)));
  }

  @Override
  public EncryptedVector release(EncryptedVector total) {
    return run(
        shapeOf(total).scale(),
        shapeOf(total).magnitude(),
        List.of(total),
        (arena, operands) -> {
          Residue sum = requireRoom(operands.apply(0), ExactPlanner.LEAST_FLOODING);
          return new Residue(
              sum.scheme(),
              arena.own(sum.scheme().keepOnlyTotal(sum.ciphertext(), key)),
              sum.factor(),
              sum.noise() + modulusOf(sum) / 4);
        });
  }

  private EncryptedVector run(
      int scale, double magnitude, List<EncryptedVector> vectors, Step step) {
    int moduli =
        vectors.stream().mapToInt(vector -> vector.ciphertexts().size()).min().orElseThrow();
    List<byte[]> ciphertexts = new ArrayList<>();
    List<Long> factors = new ArrayList<>();
    double noise = 0;
    for (int index = 0; index < moduli; index++) {
      try (Arena arena = new Arena()) {
        int modulus = index;
        List<Residue> operands =
            vectors.stream()
                .map(
                    vector ->
                        new Residue(
                            Primes.STANDARD.get(modulus),
                            arena.read(key, vector.ciphertexts().get(modulus)),
                            shapeOf(vector).factors().get(modulus),
                            shapeOf(vector).noise()))
                .toList();
        operands.forEach(this::requireUnreleased);
        Residue result = step.apply(arena, operands::get);
        ciphertexts.add(result.ciphertext().toBytes());
        factors.add(result.factor());
        noise = Math.max(noise, result.noise());
      }
    }
    return new EncryptedVector(
        new ExactBounds(scale, magnitude, noise, factors).checked(), ciphertexts);
  }

  private Residue add(Arena arena, Residue left, Residue right) {
    Residue a = lowered(arena, left, right.limbs());
    Residue b = lowered(arena, right, left.limbs());
    if (a.factor() != b.factor()
        && Math.min(noiseIfMatched(a, b), noiseIfMatched(b, a))
            > modulusOf(a) / ExactPlanner.FLOODING_ROOM) {
      // The operands are rescaled first, since matching their factors would take more room than is
      // left.
      a = quietened(arena, a, a.limbs() - 1);
      b = lowered(arena, b, a.limbs());
    }
    // The cheaper operand moves. Between two scales, the ratio is a power of ten in one direction
    // and nearly the modulus in the other.
    boolean leftMoves = noiseIfMatched(a, b) <= noiseIfMatched(b, a);
    Residue moved = leftMoves ? a : b;
    Residue kept = leftMoves ? b : a;
    IntegerScheme scheme = a.scheme();
    Residue matched = times(arena, moved, ratio(moved, kept), kept.factor());
    return requireRoom(
        new Residue(
            scheme,
            arena.own(matched.ciphertext().add(kept.ciphertext())),
            kept.factor(),
            matched.noise() + kept.noise()),
        1);
  }

  private static long ratio(Residue from, Residue to) {
    return from.scheme().times(to.factor(), from.scheme().inverse(from.factor()));
  }

  private static double noiseIfMatched(Residue from, Residue to) {
    return from.noise() * (double) Math.abs(ratio(from, to));
  }

  private Residue multiply(Arena arena, Residue left, Residue right) {
    Residue a = lowered(arena, left, right.limbs());
    Residue b = lowered(arena, right, left.limbs());
    double noise = key.context().ringSize() * a.noise() * b.noise() + rounding;
    requireRoom(new Residue(a.scheme(), a.ciphertext(), 1, noise), ExactPlanner.FLOODING_ROOM / 4);
    Ciphertext product =
        a.scheme()
            .multiply(
                a.ciphertext(),
                b.ciphertext(),
                directory.relinearizationKey(lineage.application(), lineage.key()));
    return new Residue(
        a.scheme(), arena.own(product), a.scheme().times(a.factor(), b.factor()), noise);
  }

  /** Reads the same slots as a number that many times larger. */
  private static Residue shifted(Residue a, BigInteger by) {
    return new Residue(
        a.scheme(),
        a.ciphertext(),
        a.scheme().times(a.factor(), a.scheme().inverse(a.scheme().reduce(by))),
        a.noise());
  }

  private static Residue times(Arena arena, Residue a, long by, long factor) {
    return new Residue(
        a.scheme(),
        by == 1 ? a.ciphertext() : arena.own(a.ciphertext().multiply(by)),
        factor,
        a.noise() * (double) Math.abs(by));
  }

  private Residue quietened(Arena arena, Residue operand, int fewestLimbs) {
    Residue a = operand;
    while (a.noise() > WORTH_RESCALING * rounding && a.limbs() > fewestLimbs) {
      long prime = key.context().prime(a.limbs() - 1);
      a =
          new Residue(
              a.scheme(),
              arena.own(a.scheme().rescale(a.ciphertext())),
              a.scheme().times(a.factor(), a.scheme().inverse(prime)),
              a.noise() / (double) prime + rounding);
    }
    return a;
  }

  private Residue lowered(Arena arena, Residue operand, int limbs) {
    Residue a = quietened(arena, operand, limbs);
    return a.limbs() <= limbs
        ? a
        : requireRoom(
            new Residue(
                a.scheme(),
                arena.own(a.scheme().truncate(a.ciphertext(), limbs)),
                a.factor(),
                a.noise()),
            1);
  }

  /** The noise may take a quarter of the modulus, less the room that is asked for. */
  private Residue requireRoom(Residue a, double room) {
    if (!(a.noise() * room < modulusOf(a) / 4)) {
      throw SchemeArithmetic.tooDeep();
    }
    return a;
  }

  private double modulusOf(Residue a) {
    return Math.pow(2, key.context().modulusBits(a.limbs()));
  }

  /** A released total's flood has taken all the room. */
  private void requireUnreleased(Residue a) {
    if (a.noise() >= modulusOf(a) / 4) {
      throw new InvalidInputException(
          "An exact sum is final. Combine the columns before aggregating, or the numbers after"
              + " opening.");
    }
  }

  private static ExactBounds shapeOf(EncryptedVector vector) {
    return (ExactBounds) vector.shape();
  }
}
