package io.authcsher.he;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Describes a CKKS ring and its chain of primes, at 128-bit security. It lives as long as the
 * process.
 */
public final class Context {
  private static final int WORD_BITS = 50;
  private static final Map<List<Integer>, Context> CONTEXTS = new ConcurrentHashMap<>();

  private final int ringBits;
  private final long[] primes;

  private Context(int ringBits, int limbs) {
    NativeLibrary.load();
    this.ringBits = ringBits;
    this.primes = Arrays.stream(Jni.primes(ringBits, limbs)).mapToLong(p -> (long) p).toArray();
  }

  /**
   * Returns the context of ring 2^ringBits with that many primes.
   *
   * @throws HeException if the ring is too small to hold them securely
   */
  public static Context of(int ringBits, int limbs) {
    return CONTEXTS.computeIfAbsent(List.of(ringBits, limbs), key -> new Context(ringBits, limbs));
  }

  public int ringBits() {
    return ringBits;
  }

  public int ringSize() {
    return 1 << ringBits;
  }

  public int slots() {
    return ringSize() / 2;
  }

  public int limbs() {
    return primes.length;
  }

  public long prime(int limb) {
    return primes[limb];
  }

  /** Returns the binary logarithm of the product of the first primes. */
  public double modulusBits(int limbs) {
    return Arrays.stream(primes, 0, limbs).mapToDouble(Math::log).sum() / Math.log(2);
  }

  /** Returns the size of one wire ciphertext. */
  public int wireBytes(int limbs) {
    return 2 * limbs * (ringSize() / Byte.SIZE) * WORD_BITS;
  }

  /** Returns a hash that tells these primes from those that another OpenFHE might choose. */
  long fingerprint() {
    return Arrays.stream(primes).reduce(0, (hash, prime) -> hash * 1_000_003 + prime);
  }
}
