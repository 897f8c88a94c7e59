package io.authcsher.he;

import java.util.Arrays;

/** Holds the ternary secret of {@link Bfv} ciphertexts. */
public final class BfvSecret {
  final long[] coefficients;

  /** The same stream gives the same secret. */
  public BfvSecret(Keystream source) {
    this.coefficients = Residues.ternary(source, Bfv.SIZE);
  }

  /** Takes what {@link Bfv#plain} gives. */
  public Bfv encrypt(Bfv plain, Keystream random) {
    return plain.add(publicKey(random));
  }

  /**
   * Returns an encryption of zero. Two that are made from different randomness cannot be linked.
   */
  public Bfv publicKey(Keystream random) {
    long[] randomHalf = Residues.uniform(random, Bfv.SIZE, Residues.MODULUS);
    long[] pair =
        Arrays.copyOf(Residues.noisyProducts(coefficients, randomHalf, random), 2 * Bfv.SIZE);
    for (int i = 0; i < Bfv.SIZE; i++) {
      pair[Bfv.SIZE + i] = Residues.of(-randomHalf[i]);
    }
    return new Bfv(pair);
  }

  public BfvProductKey productKey(Keystream random) {
    long[] secret = Arrays.stream(coefficients).map(Residues::of).toArray();
    return BfvProductKey.ofRows(
        digit -> {
          long[] weighted =
              Arrays.stream(coefficients)
                  .map(s -> s << (digit * BfvProductKey.DIGIT_BITS))
                  .toArray();
          long[] square = Jni.multiplyEach(weighted, secret);
          return encrypt(new Bfv(Arrays.copyOf(square, 2 * Bfv.SIZE)), random);
        });
  }

  /** Returns the value modulo two to that many bits. Under another key it is uniform. */
  public int decrypt(Sample sample, int bits) {
    return sample.decrypt(coefficients, bits);
  }
}
