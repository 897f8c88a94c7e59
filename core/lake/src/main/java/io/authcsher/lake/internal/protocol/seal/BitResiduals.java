package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.PublicKey;
import io.authcsher.he.Reconstruction;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.common.crypto.UniformResidues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * The two residuals that show, under one prime, that a keeper's bits are true. Each claim is a
 * ciphertext that must be zero in every slot. It enters each residual times a fresh secret uniform
 * number, so a false claim survives both with a chance of t^-2.
 */
public final class BitResiduals implements AutoCloseable {
  // Within the range check a doubled phase is below 2^87, and one rescaling takes it to 2^58. A
  // claim is then below 2^132, and the weighted sum of all that a seal can have is below 2^196.
  // That fits the five limbs that are left, beside a flood.
  private static final int LIMBS = 6;
  private static final int RELEASED_LIMBS = 2;

  private final Supplier<SwitchKey> relinearization;
  private final IntegerScheme prime;
  private final UniformResidues random;
  private final Reconstruction loop;
  private final byte[] shortened;
  private final double[] ones;
  private final long negatedFactor;
  private final List<Ciphertext> residuals = new ArrayList<>();

  BitResiduals(
      PublicKey key, Supplier<SwitchKey> relinearization, IntegerScheme prime, Engine engine) {

    this.relinearization = relinearization;
    this.prime = prime;
    this.random = new UniformResidues(prime);
    this.loop = new Reconstruction(key, LIMBS, engine, prime.modulus());
    this.shortened = new byte[2 * key.context().wireBytes(LIMBS)];
    this.ones = new double[key.context().ringSize()];
    Arrays.fill(ones, 1);
    this.negatedFactor = prime.times(-2, prime.inverse(key.context().prime(LIMBS - 1)));
    while (residuals.size() < Seal.InnerProducts.REPETITIONS) {
      residuals.add(prime.encryptFlooded(key, LIMBS - 1, new double[ones.length]));
    }
  }

  /** Returns one ciphertext of a pair, in the form that claims are made of. */
  public Ciphertext read(byte[] pair, int half) {
    // A wire ciphertext is two polynomials, each with its limbs in order.
    int kept = shortened.length / 4;
    for (int polynomial = 0; polynomial < 2; polynomial++) {
      System.arraycopy(
          pair,
          (2 * half + polynomial) * (pair.length / 4),
          shortened,
          (2 + polynomial) * kept,
          kept);
    }
    loop.add(shortened, ones, 1, new double[ones.length]);
    try (Ciphertext doubled = loop.finish()) {
      return prime.rescale(doubled);
    }
  }

  /** Claims that the third is the product of the first two. A bit is its own square. */
  public void claimProduct(Ciphertext a, Ciphertext b, Ciphertext claimed) {
    // Reading multiplies the slots by a factor, which a product has twice.
    try (Ciphertext product = prime.multiply(a, b, relinearization.get());
        Ciphertext negated = claimed.multiply(negatedFactor);
        Ciphertext difference = product.add(negated)) {
      claimZero(difference);
    }
  }

  public void claimZero(Ciphertext claim) {
    residuals.replaceAll(
        residual -> {
          try (residual;
              Ciphertext weighted = claim.multiply(random.next())) {
            return residual.add(weighted);
          }
        });
  }

  /** Returns the residuals, which have been flooded from the start. */
  List<byte[]> finish() {
    return residuals.stream().map(this::smallest).toList();
  }

  @Override
  public void close() {
    loop.close();
    residuals.forEach(Ciphertext::close);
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
