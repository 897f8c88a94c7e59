package io.authcsher.he;

import java.util.Arrays;

/**
 * Holds a BFV ciphertext of 2048 coefficients at 128-bit security. It is its numbers and nothing
 * else, so it names no key, and operands under different keys combine into noise without complaint.
 */
public final class Bfv {
  public static final int SIZE = 2048;

  /** Products work modulo two to this power. */
  public static final int PRODUCT_BITS = 12;

  private static final int RANGE_BITS = 4;

  final long[] words;

  Bfv(long[] words) {
    this.words = words;
  }

  /**
   * Returns an unencrypted ciphertext of values modulo two to that many bits. Anyone can read it
   * until it is refreshed.
   */
  public static Bfv plain(int[] values, int bits) {
    long[] words = new long[2 * SIZE];
    double unit = (double) Residues.MODULUS / (1L << bits);
    for (int i = 0; i < values.length; i++) {
      words[i] = Math.round((values[i] & ((1 << bits) - 1)) * unit);
    }
    return new Bfv(words);
  }

  /** Throws a {@link MalformedDataException} unless it has the right size and range. */
  public static Bfv fromBytes(byte[] bytes) {
    return new Bfv(Residues.unpack(bytes, 2 * SIZE));
  }

  public byte[] toBytes() {
    return Jni.packResidues(words);
  }

  /** Adds an encryption of zero with noise in both halves, which leaves nothing to link the two. */
  public Bfv refreshed(Bfv publicKey, Keystream random) {
    return add(
        new Bfv(Residues.noisyProducts(Residues.ternary(random, SIZE), publicKey.words, random)));
  }

  public Bfv add(Bfv other) {
    long[] sum = new long[words.length];
    Arrays.setAll(sum, i -> Residues.of(words[i] + other.words[i]));
    return new Bfv(sum);
  }

  /** Returns the product. The parameters leave room for only one multiplication. */
  public Bfv multiply(Bfv other, BfvProductKey key) {
    return new Bfv(Jni.multiplyPairs(words, other.words, key.words));
  }

  public Excerpt excerpt(int first, int count) {
    return new Excerpt(fractions(SIZE, SIZE), fractions(first, count), first);
  }

  /**
   * Returns false if the random half is plainly not uniform, as when it is zero. A crafted
   * ciphertext can pass. An honest one fails with a chance below 2^-110.
   */
  public boolean hasSpreadRandomHalf() {
    int[] counts = new int[1 << RANGE_BITS];
    for (int fraction : fractions(SIZE, SIZE)) {
      counts[fraction >>> (Integer.SIZE - RANGE_BITS)]++;
    }
    return Arrays.stream(counts).allMatch(count -> count >= SIZE / counts.length / 8);
  }

  private int[] fractions(int first, int count) {
    int[] fractions = new int[count];
    Arrays.setAll(fractions, i -> Sample.fraction(words[first + i], Residues.MODULUS));
    return fractions;
  }
}
