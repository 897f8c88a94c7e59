package io.authcsher.he;

import java.math.BigInteger;
import java.util.stream.IntStream;

/**
 * BGV on a CKKS context and its keys: a slot for each coefficient, holding an integer modulo a
 * prime t. The ciphertext {@code t * Enc(0) + m} is held divided by t modulo Q. {@link
 * Ciphertext#add} at one level, and multiplying by an integer, apply as they are. Slots are given
 * as integers smaller in size than t. Each of the {@link Primes} has one instance.
 */
public final class IntegerScheme {
  // The native code draws a flood in digits of this size.
  private static final int FLOOD_DIGIT_BITS = 48;
  private static final double FLOOD_SHARE = 0.3;

  private final long modulus;
  // Barrett's reduction drops that many bits of a product, and multiplies the rest by this.
  private final int shift;
  private final long reciprocal;

  IntegerScheme(long modulus) {
    this.modulus = modulus;
    this.shift = Long.SIZE - 3 - Long.numberOfLeadingZeros(modulus);
    this.reciprocal =
        BigInteger.ONE
            .shiftLeft(Long.SIZE + shift)
            .divide(BigInteger.valueOf(modulus))
            .longValueExact();
  }

  /** Throws an {@link IllegalArgumentException} unless the modulus is one of the {@link Primes}. */
  public static IntegerScheme of(long modulus) {
    return Primes.around(modulus).all().stream()
        .filter(prime -> prime.modulus == modulus)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("an unknown plaintext modulus"));
  }

  public long modulus() {
    return modulus;
  }

  /** Encrypts one integer for each slot, under that many limbs. */
  public Ciphertext encrypt(PublicKey key, int limbs, long[] slots) {
    return encrypt(key, limbs, slots, 0);
  }

  /**
   * Encrypts with uniform noise of the size {@link #floodSize} in every coefficient. Adding this to
   * a ciphertext hides that one's own noise, which must stay below an eighth of Q.
   */
  public Ciphertext encryptFlooded(PublicKey key, int limbs, long[] slots) {
    return encrypt(key, limbs, slots, floodSizeBits(key.context().modulusBits(limbs)) + 1);
  }

  /** Returns the size of the flood under a modulus Q of that many bits: 0.15 to 0.3 of Q. */
  public double floodSize(double modulusBits) {
    return Math.scalb((double) modulus, floodSizeBits(modulusBits));
  }

  /** The operands have the same limbs. The product is relinearised, and keeps them. */
  public Ciphertext multiply(Ciphertext a, Ciphertext b, SwitchKey relinearization) {
    try (Ciphertext whole = a.multiply(modulus);
        Ciphertext product = whole.multiply(b, relinearization)) {
      return truncate(product, product.limbs());
    }
  }

  /** Divides the noise by the last prime, and so every slot too, modulo t. */
  public Ciphertext rescale(Ciphertext a) {
    return new Ciphertext(a, a.call(Jni::divideByLastPrime));
  }

  /** Keeps the first limbs, which leaves slots and noise as they are. */
  public Ciphertext truncate(Ciphertext a, int limbs) {
    return new Ciphertext(a, a.call(id -> Jni.unscaled(id, limbs)));
  }

  /**
   * Only the sum of the slots survives. The flood takes a quarter of Q, and the noise must fit
   * another.
   */
  public Ciphertext keepOnlyTotal(Ciphertext a, PublicKey key) {
    BigInteger primes =
        IntStream.range(0, a.limbs())
            .mapToObj(limb -> BigInteger.valueOf(a.context().prime(limb)))
            .reduce(BigInteger.ONE, BigInteger::multiply);
    return a.keepOnlyTotal(key, primes.divide(BigInteger.valueOf(4 * modulus)));
  }

  /** Returns every slot, from 0 to t - 1. */
  public long[] decrypt(SecretKey key, Ciphertext a) {
    try (Ciphertext whole = a.multiply(modulus)) {
      return whole.callWith(key, (self, secret) -> Jni.integerSlots(self, secret, modulus));
    }
  }

  /** Returns the size of the largest coefficient of the phase: message and noise together. */
  public double noise(SecretKey key, Ciphertext a) {
    try (Ciphertext whole = a.multiply(modulus)) {
      return key.largestCoefficient(whole);
    }
  }

  /** Takes factors whose product is below 2^60 t in size. The result is from 0 to t - 1. */
  public long times(long a, long b) {
    long low = a * b;
    long top = Math.multiplyHigh(a, b) << -shift | low >>> shift;
    // The estimate of the quotient is off by one at most.
    long remainder = low - Math.multiplyHigh(top, reciprocal) * modulus;
    return plus(remainder + ((remainder >> 63) & modulus), 0);
  }

  /** Adds two numbers whose sum is from 0 to 2 t - 1. The result is from 0 to t - 1. */
  public long plus(long a, long b) {
    long lowered = a + b - modulus;
    return lowered + ((lowered >> 63) & modulus);
  }

  /** Subtracts two numbers from 0 to t - 1, with a result in that range. */
  public long minus(long a, long b) {
    return plus(a, modulus - b);
  }

  public long reduce(BigInteger integer) {
    return integer.mod(BigInteger.valueOf(modulus)).longValue();
  }

  public long inverse(long a) {
    return BigInteger.valueOf(a).modInverse(BigInteger.valueOf(modulus)).longValue();
  }

  private int floodSizeBits(double modulusBits) {
    return (int) (modulusBits + Math.log(FLOOD_SHARE / (double) modulus) / Math.log(2));
  }

  private Ciphertext encrypt(PublicKey key, int limbs, long[] slots, int floodBits) {
    int floodBytes = Long.BYTES * ((floodBits + FLOOD_DIGIT_BITS - 1) / FLOOD_DIGIT_BITS);
    byte[] random =
        Keystream.secret()
            .fill(
                new byte
                    [(Loop.RANDOM_BYTES_PER_COEFFICIENT + floodBytes) * key.context().ringSize()]);
    return new Ciphertext(
        key, key.call(id -> Jni.encryptIntegers(id, limbs, modulus, slots, floodBits, random)));
  }
}
