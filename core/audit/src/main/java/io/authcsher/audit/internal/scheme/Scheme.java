package io.authcsher.audit.internal.scheme;

import io.authcsher.he.Modulus;
import io.authcsher.lake.internal.common.crypto.Expansion;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Evaluates and verifies the sums of one dataset, which needs no secret. It is thread-safe. */
public final class Scheme {
  public static final int PRIME_BITS = 256;

  /**
   * Holds the products of a query's hashes, each to its weight. They are all that a verifier needs.
   */
  public record Hashes(BigInteger offsets, BigInteger bases) {}

  final PublicNumbers key;
  public final UUID dataset;
  final Modulus paillier;
  final Modulus squared;
  final Modulus signing;
  final BigInteger exponent;

  private final String fingerprint;
  private final List<Integer> lengths;

  /** The prime is the dataset's own, and must come from its signed manifest. */
  public Scheme(PublicNumbers key, UUID dataset, BigInteger prime) {
    this.key = key;
    this.dataset = dataset;
    this.paillier = new Modulus(key.paillier());
    this.squared = new Modulus(key.paillier().pow(2));
    this.signing = new Modulus(key.signing());
    this.exponent = prime.multiply(key.paillier());
    this.fingerprint = key.fingerprint();
    int exponentBytes = Modulus.bytesFor(PRIME_BITS + key.bits());
    this.lengths =
        List.of(squared.bytes(), exponentBytes, paillier.bytes(), exponentBytes, signing.bytes());
  }

  /**
   * Weights stay signed integers. Both sums are reduced modulo the whole exponent, so the prime's
   * inverse, which would factor the modulus, is never needed.
   */
  public Cipher evaluate(List<Cipher> ciphers, List<BigInteger> weights) {
    BigInteger offsetValue = sum(ciphers, Cipher::offsetValue, weights);
    BigInteger salt = sum(ciphers, Cipher::salt, weights);
    List<BigInteger> roots = new ArrayList<>(ciphers.stream().map(Cipher::root).toList());
    List<BigInteger> powers = new ArrayList<>(weights);
    roots.addAll(List.of(key.saltBase(), key.valueBase()));
    powers.addAll(List.of(wraps(salt).negate(), wraps(offsetValue).negate()));
    return new Cipher(
        squared.product(ciphers.stream().map(Cipher::encrypted).toList(), weights),
        offsetValue.mod(exponent),
        paillier.product(ciphers.stream().map(Cipher::blinding).toList(), weights),
        salt.mod(exponent),
        signing.product(roots, powers));
  }

  public Cipher add(Cipher a, Cipher b) {
    return evaluate(List.of(a, b), List.of(BigInteger.ONE, BigInteger.ONE));
  }

  public Hashes hashes(List<Index> indices, List<BigInteger> weights) {
    return new Hashes(
        squared.product(indices.stream().map(this::offsetOf).toList(), weights),
        signing.product(indices.stream().map(this::baseOf).toList(), weights));
  }

  public Hashes add(Hashes a, Hashes b) {
    return new Hashes(
        squared.multiply(a.offsets(), b.offsets()), signing.multiply(a.bases(), b.bases()));
  }

  /** Returns true if the cipher is the sum that the hashes stand for. */
  public boolean verifies(Cipher sum, Hashes expected) {
    if (!isInRange(sum)) {
      return false;
    }
    BigInteger signed =
        signing.product(
            List.of(key.saltBase(), key.valueBase()), List.of(sum.salt(), sum.offsetValue()));
    BigInteger opened =
        squared.multiply(shift(sum.offsetValue()), squared.power(sum.blinding(), key.paillier()));
    boolean isSigned =
        signing.power(sum.root(), exponent).equals(signing.multiply(signed, expected.bases()));
    boolean isBound = opened.equals(squared.multiply(sum.encrypted(), expected.offsets()));
    return isSigned && isBound;
  }

  public int cipherBytes() {
    return lengths.stream().mapToInt(Integer::intValue).sum();
  }

  public byte[] toBytes(Cipher cipher) {
    ByteBuffer out = ByteBuffer.allocate(cipherBytes());
    IntStream.range(0, lengths.size())
        .forEach(at -> out.put(Modulus.toBytes(cipher.numbers().get(at), lengths.get(at))));
    return out.array();
  }

  /** Takes {@link #cipherBytes} bytes. */
  public Cipher read(byte[] bytes) {
    List<BigInteger> numbers = new ArrayList<>();
    int offset = 0;
    for (int length : lengths) {
      numbers.add(new BigInteger(1, bytes, offset, length));
      offset += length;
    }
    return Cipher.of(numbers);
  }

  /** Returns Paillier's generator, 1 + N, to that power. */
  BigInteger shift(BigInteger value) {
    return value.mod(key.paillier()).multiply(key.paillier()).add(BigInteger.ONE);
  }

  /** Returns the ciphertext whose decryption offsets a record's value. It is R in the paper. */
  BigInteger offsetOf(Index index) {
    return hash("mask", index, squared);
  }

  /** Returns the paper's h. If two datasets shared it, their signatures would give away a root. */
  BigInteger baseOf(Index index) {
    return hash("base", index, signing);
  }

  private BigInteger hash(String purpose, Index index, Modulus modulus) {
    return Expansion.below(
        modulus.value(), "audit", purpose, fingerprint, dataset, index.part(), index.row());
  }

  // Zeros would satisfy the Paillier equation, and unreduced numbers give one sum many forms.
  private boolean isInRange(Cipher sum) {
    List<BigInteger> limits =
        List.of(squared.value(), exponent, key.paillier(), exponent, key.signing());
    return IntStream.range(0, limits.size())
            .allMatch(
                at ->
                    sum.numbers().get(at).signum() >= 0
                        && sum.numbers().get(at).compareTo(limits.get(at)) < 0)
        && paillier
            .multiply(sum.encrypted(), sum.blinding())
            .gcd(key.paillier())
            .equals(BigInteger.ONE)
        && sum.root().gcd(key.signing()).equals(BigInteger.ONE);
  }

  private BigInteger wraps(BigInteger sum) {
    return sum.subtract(sum.mod(exponent)).divide(exponent);
  }

  private static BigInteger sum(
      List<Cipher> ciphers, Function<Cipher, BigInteger> number, List<BigInteger> weights) {
    return IntStream.range(0, ciphers.size())
        .mapToObj(at -> number.apply(ciphers.get(at)).multiply(weights.get(at)))
        .reduce(BigInteger.ZERO, BigInteger::add);
  }
}
