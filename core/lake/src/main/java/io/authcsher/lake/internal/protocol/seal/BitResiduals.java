package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.IntegerSum;
import io.authcsher.he.PublicKey;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.common.crypto.UniformResidues;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The two residuals that show, under one prime, that a keeper's bits are true. Each claim is a sum
 * that must be zero in every slot. It enters each residual times a fresh secret uniform number, so
 * a false claim survives both with a chance of t^-2. All ciphertexts given here are doubled.
 */
public final class BitResiduals implements AutoCloseable {
  private static final int RELEASED_LIMBS = 2;

  /** The numbers that one claim is multiplied by, one for each residual. */
  public static final class Claim {
    private final IntegerScheme prime;
    private final long[] weights;

    private Claim(IntegerScheme prime, long[] weights) {
      this.prime = prime;
      this.weights = weights;
    }

    /** Returns the weights of a term that has this coefficient in the claim. */
    public Claim times(long coefficient) {
      return new Claim(
          prime, Arrays.stream(weights).map(weight -> prime.times(weight, coefficient)).toArray());
    }
  }

  private final PublicKey key;
  private final Supplier<SwitchKey> relinearization;
  private final IntegerScheme prime;
  private final UniformResidues random;
  private final List<IntegerSum> residuals;

  BitResiduals(IntegerSum.Family family, int limbs, Supplier<SwitchKey> relinearization) {
    this.key = family.key();
    this.relinearization = relinearization;
    this.prime = family.prime();
    this.random = new UniformResidues(prime);
    this.residuals =
        Stream.generate(() -> family.zero(limbs)).limit(Seal.InnerProducts.REPETITIONS).toList();
  }

  public Claim newClaim() {
    return new Claim(prime, random.next(residuals.size()));
  }

  /** Adds one term of a claim. */
  public void add(IntegerSum term, Claim claim) {
    for (int at = 0; at < residuals.size(); at++) {
      residuals.get(at).add(term, claim.weights[at]);
    }
  }

  /** Claims that a ciphertext is its own square, and adds it as a term of another claim too. */
  public void claimBit(IntegerSum bit, Claim other) {
    Claim linear = addProduct(bit, bit);
    for (int at = 0; at < residuals.size(); at++) {
      residuals.get(at).add(bit, prime.plus(linear.weights[at], other.weights[at]));
    }
  }

  /** Claims that the third is the product of the first two. */
  public void claimProduct(IntegerSum left, IntegerSum right, IntegerSum claimed) {
    add(claimed, addProduct(left, right));
  }

  /** Returns the residuals, flooded. All their products share one relinearisation. */
  List<byte[]> finish() {
    return residuals.stream().map(this::released).toList();
  }

  @Override
  public void close() {
    residuals.forEach(IntegerSum::close);
  }

  /**
   * Starts a claim with a product, and returns the weights of what it should equal. A product of
   * doubled ciphertexts is doubled twice.
   */
  private Claim addProduct(IntegerSum left, IntegerSum right) {
    Claim claim = newClaim();
    for (int at = 0; at < residuals.size(); at++) {
      residuals.get(at).addProduct(left, right, claim.weights[at]);
    }
    return claim.times(-2);
  }

  private byte[] released(IntegerSum residual) {
    residual.relinearise(relinearization);
    long[] zeros = new long[key.context().ringSize()];
    try (Ciphertext bare = residual.finish();
        Ciphertext flood = prime.encryptFlooded(key, bare.limbs(), zeros);
        Ciphertext flooded = bare.add(flood)) {
      return smallest(flooded);
    }
  }

  private byte[] smallest(Ciphertext residual) {
    if (residual.limbs() == RELEASED_LIMBS) {
      return residual.toBytes();
    }
    try (Ciphertext smaller = prime.rescale(residual)) {
      return smallest(smaller);
    }
  }
}
