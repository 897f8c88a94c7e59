package io.authcsher.dataflow.internal.hase;

import io.authcsher.he.Modulus;
import io.authcsher.lake.internal.common.crypto.Expansion;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.crypto.agreement.DHStandardGroups;

/**
 * Implements multiplicative homomorphic authenticated symmetric encryption (HASE) in the group
 * ffdhe3072, modulo plus and minus one. That group has prime order, so no Legendre symbol shows and
 * no sign can be flipped. A ciphertext is three elements, and a label one.
 */
public final class Multiplicative {
  /** A ciphertext may be the product of at most this many values. */
  public static final int MAX_LOAD = 16;

  private static final Modulus GROUP = new Modulus(DHStandardGroups.rfc7919_ffdhe3072.getP());
  private static final BigInteger ORDER = GROUP.value().shiftRight(1);
  private static final BigInteger GENERATOR = DHStandardGroups.rfc7919_ffdhe3072.getG();
  private static final int EXPONENT_BITS = 320;
  private static final Modulus.Table GENERATOR_POWERS = GROUP.tableOf(GENERATOR, EXPONENT_BITS);

  // These primes stand for a minus sign and for zero. They are larger than any value, so they
  // divide a product only if they were put there.
  private static final BigInteger MINUS = BigInteger.ONE.shiftLeft(Long.SIZE).nextProbablePrime();
  private static final BigInteger ZERO = MINUS.nextProbablePrime();

  private static final SecureRandom RANDOM = new SecureRandom();

  private final BigInteger hiding;
  private final BigInteger binding;
  private final BigInteger tagging;
  private final BigInteger boundZero;
  private final Modulus.Table hidingPowers;
  private final Modulus.Table taggingPowers;

  public Multiplicative(Secret key) {
    this.hiding = below(BigInteger.ONE.shiftLeft(EXPONENT_BITS), key.derive("hiding"));
    this.binding = below(BigInteger.ONE.shiftLeft(EXPONENT_BITS), key.derive("binding"));
    this.tagging = below(BigInteger.ONE.shiftLeft(EXPONENT_BITS), key.derive("tagging"));
    this.boundZero = bound(ZERO);
    this.hidingPowers =
        GROUP.tableOf(GENERATOR_POWERS.power(hiding).modInverse(GROUP.value()), EXPONENT_BITS);
    this.taggingPowers = GROUP.tableOf(GENERATOR_POWERS.power(tagging), EXPONENT_BITS);
  }

  public static BigInteger element(Secret seed) {
    return below(ORDER, seed).add(BigInteger.ONE);
  }

  public static byte[] multiply(byte[] a, byte[] b) {
    return join(IntStream.range(0, 3).mapToObj(at -> multiply(elementOf(a, at), elementOf(b, at))));
  }

  public static BigInteger multiply(BigInteger a, BigInteger b) {
    return withoutSign(GROUP.multiply(a, b));
  }

  public byte[] encrypt(long value, BigInteger label) {
    BigInteger size = BigInteger.valueOf(value).abs();
    BigInteger encoded = value == 0 ? ZERO : value < 0 ? size.multiply(MINUS) : size;
    return encrypt(encoded, bound(encoded), label);
  }

  /**
   * Encrypts zero faster than {@link #encrypt} does, so it is only for a zero that all may know.
   */
  public byte[] encryptPublicZero(BigInteger label) {
    return encrypt(ZERO, boundZero, label);
  }

  /** Returns the value, or nothing if the ciphertext has another label. */
  public Optional<BigInteger> decrypt(byte[] ciphertext, BigInteger label) {
    if (ciphertext.length != 3 * GROUP.bytes()
        || !IntStream.range(0, 3)
            .mapToObj(at -> elementOf(ciphertext, at))
            .allMatch(element -> element.signum() > 0 && element.compareTo(ORDER) <= 0)) {
      return Optional.empty();
    }
    BigInteger random = elementOf(ciphertext, 0);
    BigInteger encoded =
        multiply(elementOf(ciphertext, 1), GROUP.power(random, hiding, EXPONENT_BITS));
    BigInteger tag = tagOf(GROUP.power(random, tagging, EXPONENT_BITS), bound(encoded), label);
    return MessageDigest.isEqual(join(Stream.of(tag)), join(Stream.of(elementOf(ciphertext, 2))))
        ? Optional.of(decode(encoded))
        : Optional.empty();
  }

  private byte[] encrypt(BigInteger encoded, BigInteger bound, BigInteger label) {
    BigInteger random = new BigInteger(EXPONENT_BITS, RANDOM);
    return join(
        Stream.of(
            withoutSign(GENERATOR_POWERS.power(random)),
            multiply(hidingPowers.power(random), encoded),
            tagOf(taggingPowers.power(random), bound, label)));
  }

  /** Returns the factor that binds a tag to its value. */
  private BigInteger bound(BigInteger encoded) {
    return GROUP.power(encoded, binding, EXPONENT_BITS);
  }

  private static BigInteger tagOf(BigInteger taggingPower, BigInteger bound, BigInteger label) {
    return multiply(multiply(taggingPower, label), bound);
  }

  private static BigInteger decode(BigInteger encoded) {
    BigInteger value = encoded.mod(ZERO).signum() == 0 ? BigInteger.ZERO : encoded;
    while (value.signum() != 0 && value.mod(MINUS).signum() == 0) {
      value = value.divide(MINUS).negate();
    }
    return value;
  }

  private static BigInteger withoutSign(BigInteger residue) {
    return residue.min(GROUP.value().subtract(residue));
  }

  private static BigInteger below(BigInteger limit, Secret seed) {
    return Expansion.below(limit, "dataflow", HexFormat.of().formatHex(seed.bytes()));
  }

  private static BigInteger elementOf(byte[] ciphertext, int at) {
    return new BigInteger(1, ciphertext, at * GROUP.bytes(), GROUP.bytes());
  }

  private static byte[] join(Stream<BigInteger> elements) {
    return org.bouncycastle.util.Arrays.concatenate(
        elements.map(element -> Modulus.toBytes(element, GROUP.bytes())).toArray(byte[][]::new));
  }
}
