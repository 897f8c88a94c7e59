package io.authcsher.dataflow.internal.hase;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.crypto.Expansion;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Implements additive homomorphic authenticated symmetric encryption (HASE). A value is cut into
 * small signed digits, each encrypted and authenticated under keys of its own. Digits add without
 * carrying, so no sum ever wraps. A ciphertext is the random point, a point for each digit, and the
 * tag; a label is one scalar.
 */
public final class Additive {
  /** A ciphertext may be the sum of at most this many fresh ones, counting multiples. */
  public static final int MAX_LOAD = 64;

  private static final int DIGIT_BITS = 11;
  private static final int MAX_DIGITS = digitsFor(Long.SIZE);
  private static final SecureRandom RANDOM = new SecureRandom();

  private final List<BigInteger> hiding;
  private final List<BigInteger> binding;
  private final BigInteger tagging;

  /**
   * Holds every sum of digits that can occur. A search for one would show its size through its
   * time.
   */
  private static final class Logarithms {
    static final Map<ByteBuffer, Integer> OF_POINT = new ConcurrentHashMap<>();

    static {
      byte[] generator = Ristretto.baseTimes(BigInteger.ONE);
      int largest = MAX_LOAD << (DIGIT_BITS - 1);
      byte[] point = Ristretto.baseTimes(BigInteger.valueOf(-largest));
      for (int sum = -largest; sum <= largest; sum++, point = Ristretto.add(point, generator)) {
        OF_POINT.put(ByteBuffer.wrap(point), sum);
      }
    }
  }

  public Additive(Secret key) {
    this.hiding =
        IntStream.range(0, MAX_DIGITS)
            .mapToObj(digit -> scalar(key.derive("hiding", digit)))
            .toList();
    this.binding =
        IntStream.range(0, MAX_DIGITS)
            .mapToObj(digit -> scalar(key.derive("binding", digit)))
            .toList();
    this.tagging = scalar(key.derive("tagging"));
  }

  public static int digitsFor(int bits) {
    return bits / DIGIT_BITS + 1;
  }

  public static BigInteger scalar(Secret seed) {
    return Expansion.below(Ristretto.ORDER, "dataflow", HexFormat.of().formatHex(seed.bytes()));
  }

  /** Returns the first ciphertext plus a multiple of the second. */
  public static byte[] addMultiple(byte[] a, byte[] b, int multiple) {
    List<byte[]> left = pointsOf(a);
    List<byte[]> right = pointsOf(b);
    return join(
        IntStream.range(0, left.size())
            .mapToObj(
                at -> {
                  byte[] term =
                      Math.abs(multiple) == 1
                          ? right.get(at)
                          : Ristretto.times(right.get(at), BigInteger.valueOf(Math.abs(multiple)));
                  return multiple < 0
                      ? Ristretto.subtract(left.get(at), term)
                      : Ristretto.add(left.get(at), term);
                })
            .toList());
  }

  public static BigInteger addMultiple(BigInteger label, BigInteger other, int multiple) {
    return label.add(other.multiply(BigInteger.valueOf(multiple))).mod(Ristretto.ORDER);
  }

  /** Encrypts a value, which must fit in that many digits. */
  public byte[] encrypt(long value, int digits, BigInteger label) {
    BigInteger random =
        new BigInteger(2 * Ristretto.ORDER.bitLength(), RANDOM).mod(Ristretto.ORDER);
    List<byte[]> points = new ArrayList<>(List.of(Ristretto.baseTimes(random)));
    BigInteger tag = tagging.multiply(random).add(label);
    long rest = value;
    for (int at = 0; at < digits; at++) {
      long digit = rest << (Long.SIZE - DIGIT_BITS) >> (Long.SIZE - DIGIT_BITS);
      rest = (rest >> DIGIT_BITS) + (digit >>> (Long.SIZE - 1));
      points.add(
          Ristretto.baseTimes(hiding.get(at).multiply(random).add(BigInteger.valueOf(digit))));
      tag = tag.add(binding.get(at).multiply(BigInteger.valueOf(digit)));
    }
    points.add(Ristretto.baseTimes(tag));
    return join(points);
  }

  /**
   * Returns the value, or nothing if the ciphertext has another label. The label is checked before
   * any logarithm is looked up.
   */
  public Optional<BigInteger> decrypt(byte[] ciphertext, int digits, BigInteger label) {
    if (ciphertext.length != (digits + 2) * Ristretto.BYTES
        || !pointsOf(ciphertext).stream().allMatch(Ristretto::isPoint)) {
      return Optional.empty();
    }
    List<byte[]> points = pointsOf(ciphertext);
    List<byte[]> plain = new ArrayList<>();
    byte[] tag = Ristretto.add(Ristretto.times(points.get(0), tagging), Ristretto.baseTimes(label));
    for (int at = 0; at < digits; at++) {
      plain.add(
          Ristretto.subtract(points.get(1 + at), Ristretto.times(points.get(0), hiding.get(at))));
      tag = Ristretto.add(tag, Ristretto.times(plain.get(at), binding.get(at)));
    }
    if (!MessageDigest.isEqual(tag, points.get(digits + 1))) {
      return Optional.empty();
    }
    BigInteger value = BigInteger.ZERO;
    for (int at = digits - 1; at >= 0; at--) {
      value =
          value
              .shiftLeft(DIGIT_BITS)
              .add(
                  BigInteger.valueOf(
                      requireNonNull(Logarithms.OF_POINT.get(ByteBuffer.wrap(plain.get(at))))));
    }
    return Optional.of(value);
  }

  private static List<byte[]> pointsOf(byte[] bytes) {
    return IntStream.range(0, bytes.length / Ristretto.BYTES)
        .mapToObj(at -> Arrays.copyOfRange(bytes, at * Ristretto.BYTES, (at + 1) * Ristretto.BYTES))
        .toList();
  }

  private static byte[] join(List<byte[]> points) {
    return org.bouncycastle.util.Arrays.concatenate(points.toArray(byte[][]::new));
  }
}
