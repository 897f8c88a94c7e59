package io.authcsher.he;

import java.lang.ref.Reference;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Computes powers modulo an odd number of up to 6648 bits, on the vector kernels. It is
 * thread-safe, and the collector frees it.
 */
public final class Modulus {
  // This many terms make the bucket method pay, and are still cheap to copy.
  private static final int TERMS_PER_CALL = 4096;

  private final BigInteger value;
  private final int bytes;
  private final long id;

  public Modulus(BigInteger value) {
    this(value, Engine.fastest());
  }

  public Modulus(BigInteger value, Engine engine) {
    NativeLibrary.load();
    this.value = value;
    this.bytes = bytesFor(value.bitLength());
    this.id = freedWith(this, Jni.newModulus(engine.code, toBytes(value, bytes)));
  }

  /** Returns the number in exactly that many bytes, most significant first. */
  public static byte[] toBytes(BigInteger number, int length) {
    if (number.signum() < 0 || bytesFor(number.bitLength()) > length) {
      throw new IllegalArgumentException("a number is negative or too long");
    }
    byte[] signed = number.toByteArray();
    int kept = Math.min(length, signed.length);
    byte[] bytes = new byte[length];
    System.arraycopy(signed, signed.length - kept, bytes, length - kept, kept);
    return bytes;
  }

  public static int bytesFor(int bits) {
    return (bits + Byte.SIZE - 1) / Byte.SIZE;
  }

  public BigInteger value() {
    return value;
  }

  /** Returns the length of a residue. */
  public int bytes() {
    return bytes;
  }

  public BigInteger multiply(BigInteger a, BigInteger b) {
    return a.multiply(b).mod(value);
  }

  /** The native work depends only on the exponent's length in bytes. */
  public BigInteger power(BigInteger base, BigInteger exponent) {
    return power(base, exponent, exponent.bitLength());
  }

  /** The native work is the same for all exponents of up to that many bits. */
  public BigInteger power(BigInteger base, BigInteger exponent, int exponentBits) {
    return resultOf(
        Jni.power(id, residueOf(base), toBytes(exponent, bytesFor(exponentBits))), this);
  }

  /**
   * Returns a table of the base's powers, which is about five times faster than {@link #power} once
   * it is built.
   */
  public Table tableOf(BigInteger base, int exponentBits) {
    return new Table(base, bytesFor(exponentBits));
  }

  /**
   * Returns the product of each base to its exponent. Its time reveals the exponents.
   *
   * @throws ArithmeticException if a base with a negative exponent has no inverse
   */
  public BigInteger product(List<BigInteger> bases, List<BigInteger> exponents) {
    BigInteger above = productOfSign(bases, exponents, 1);
    BigInteger below = productOfSign(bases, exponents, -1);
    return below.equals(BigInteger.ONE) ? above : multiply(above, below.modInverse(value));
  }

  /** Holds the powers of one base. The native work is the same for every exponent. */
  public final class Table implements AutoCloseable {
    private final int exponentBytes;
    private final long table;

    private Table(BigInteger base, int exponentBytes) {
      this.exponentBytes = exponentBytes;
      this.table = freedWith(this, Jni.newPowerTable(id, residueOf(base), exponentBytes));
    }

    public BigInteger power(BigInteger exponent) {
      return resultOf(Jni.powerFromTable(table, toBytes(exponent, exponentBytes)), this);
    }

    /** Frees its megabytes without waiting for the collector. */
    @Override
    public void close() {
      Jni.close(table);
    }
  }

  private BigInteger productOfSign(List<BigInteger> bases, List<BigInteger> exponents, int sign) {
    int[] chosen =
        IntStream.range(0, bases.size()).filter(at -> exponents.get(at).signum() == sign).toArray();
    int exponentBytes =
        bytesFor(
            Arrays.stream(chosen).map(at -> exponents.get(at).abs().bitLength()).max().orElse(0));
    BigInteger product = BigInteger.ONE;
    for (int first = 0; first < chosen.length; first += TERMS_PER_CALL) {
      int count = Math.min(TERMS_PER_CALL, chosen.length - first);
      ByteBuffer terms = ByteBuffer.allocate(count * (bytes + exponentBytes));
      for (int at : Arrays.copyOfRange(chosen, first, first + count)) {
        terms.put(residueOf(bases.get(at))).put(toBytes(exponents.get(at).abs(), exponentBytes));
      }
      product =
          multiply(product, resultOf(Jni.productOfPowers(id, terms.array(), exponentBytes), this));
    }
    return product;
  }

  private byte[] residueOf(BigInteger number) {
    return toBytes(number.mod(value), bytes);
  }

  /** Keeps the collector from freeing the owner's handle during the call that made the bytes. */
  private BigInteger resultOf(byte[] result, Object owner) {
    try {
      return new BigInteger(1, result).mod(value);
    } finally {
      Reference.reachabilityFence(owner);
    }
  }

  private static long freedWith(Object owner, long handle) {
    Handle.CLEANER.register(owner, () -> Jni.close(handle));
    return handle;
  }
}
