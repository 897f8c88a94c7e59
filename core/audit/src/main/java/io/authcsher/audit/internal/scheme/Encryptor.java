package io.authcsher.audit.internal.scheme;

import io.authcsher.he.Modulus;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.crypto.Expansion;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** Encrypts and signs the records of one dataset for its owner. It is thread-safe. */
public final class Encryptor implements AutoCloseable {
  private final Scheme scheme;
  private final String randomness;
  private final Paillier paillier;
  private final Factored signing;
  private final List<BigInteger> rootExponents;
  private final Modulus.Table saltPowers;
  private final Modulus.Table valuePowers;

  public Encryptor(SecretNumbers key, Scheme scheme) {
    this.scheme = scheme;
    this.randomness = HexFormat.of().formatHex(key.seed().derive("audit", "randomness").bytes());
    this.paillier = new Paillier(key.primes().get(0), key.primes().get(1));
    this.signing = new Factored(key.primes().get(2), key.primes().get(3));
    this.rootExponents =
        IntStream.range(0, 2)
            .mapToObj(at -> scheme.exponent.modInverse(signing.orderOf(at)))
            .toList();
    this.saltPowers = scheme.signing.tableOf(scheme.key.saltBase(), scheme.exponent.bitLength());
    this.valuePowers = scheme.signing.tableOf(scheme.key.valueBase(), scheme.key.bits());
  }

  /** Holds a run of records under a fresh id, which keeps any index from being used twice. */
  public record Part(UUID id, List<Cipher> ciphers) {}

  /**
   * Encrypts the values under a fresh part id. Callers cannot choose an index, since two values at
   * one index would show their difference.
   */
  public Part encrypt(List<BigInteger> values) {
    UUID id = RandomIds.next();
    return new Part(
        id,
        IntStream.range(0, values.size())
            .parallel()
            .mapToObj(row -> encrypt(new Index(id, row), values.get(row)))
            .toList());
  }

  Cipher encrypt(Index index, BigInteger value) {
    BigInteger offset = scheme.offsetOf(index);
    BigInteger offsetValue = value.add(paillier.decrypt(offset)).mod(scheme.key.paillier());
    BigInteger blinding = draw("blinding", index, value, scheme.key.paillier());
    BigInteger salt = draw("salt", index, value, scheme.exponent);
    BigInteger encrypted =
        scheme.squared.multiply(
            scheme.squared.multiply(scheme.shift(offsetValue), paillier.encryptZero(blinding)),
            offset.modInverse(scheme.squared.value()));
    BigInteger signed =
        scheme.signing.multiply(
            scheme.signing.multiply(saltPowers.power(salt), valuePowers.power(offsetValue)),
            scheme.baseOf(index));
    BigInteger root = signing.combine(at -> signing.power(at, signed, rootExponents.get(at)));
    // A result that is wrong modulo one prime would give the other away.
    if (!signing.isPower(root, scheme.exponent, signed)
        || !paillier.isBlindedBy(encrypted.multiply(offset), blinding)
        || !paillier.decrypt(encrypted).equals(value.mod(scheme.key.paillier()))) {
      throw new IntegrityException(
          "An encryption failed its own check, and was not stored. Check the key file and this"
              + " machine's memory.");
    }
    return new Cipher(encrypted, offsetValue, blinding, salt, root);
  }

  @Override
  public void close() {
    saltPowers.close();
    valuePowers.close();
  }

  private BigInteger draw(String purpose, Index index, BigInteger value, BigInteger limit) {
    return Expansion.below(
        limit,
        "audit",
        purpose,
        randomness,
        scheme.dataset,
        index.part(),
        index.row(),
        value.toString(16));
  }
}
