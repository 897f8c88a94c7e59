package io.authcsher.audit.internal.scheme;

import io.authcsher.he.Modulus;
import java.math.BigInteger;
import java.util.List;

/**
 * Implements the owner's side of Paillier's scheme, with the generator 1 + N. It is thread-safe.
 */
public final class Paillier {
  private final BigInteger modulus;
  private final Factored primes;
  private final Factored squares;
  private final List<BigInteger> unscaling;

  public Paillier(BigInteger first, BigInteger second) {
    this.modulus = first.multiply(second);
    this.primes = new Factored(first, second);
    this.squares = new Factored(first.pow(2), second.pow(2));
    this.unscaling = List.of(second.negate().modInverse(first), first.negate().modInverse(second));
  }

  /** Returns the plaintext, which is at least 0 and below the modulus. */
  public BigInteger decrypt(BigInteger ciphertext) {
    return primes.combine(
        at -> {
          Modulus prime = primes.primes.get(at);
          BigInteger power = squares.primes.get(at).power(ciphertext, primes.orderOf(at));
          return prime.multiply(power.divide(prime.value()), unscaling.get(at));
        });
  }

  public BigInteger decryptSigned(BigInteger ciphertext) {
    BigInteger value = decrypt(ciphertext);
    return value.compareTo(modulus.shiftRight(1)) > 0 ? value.subtract(modulus) : value;
  }

  /**
   * Returns the blinding to the power N, modulo N squared. This uses that a p-th power modulo p
   * squared depends only on its base modulo p.
   */
  BigInteger encryptZero(BigInteger blinding) {
    return squares.combine(
        at ->
            squares
                .primes
                .get(at)
                .power(primes.power(at, blinding, modulus), primes.primes.get(at).value()));
  }

  boolean isBlindedBy(BigInteger ciphertext, BigInteger blinding) {
    return primes.isPower(blinding, modulus, ciphertext);
  }
}
