package io.authcsher.audit.internal.scheme;

import java.math.BigInteger;
import java.util.List;

/**
 * Holds an encrypted value or sum, with its signature.
 *
 * @param encrypted the Paillier ciphertext, C in the paper
 * @param offsetValue the value plus the decryption of its index's hash, a
 * @param blinding what shows that those two agree, b
 * @param salt the signature's randomness, s
 * @param root the signature on the offset value, x
 */
public record Cipher(
    BigInteger encrypted,
    BigInteger offsetValue,
    BigInteger blinding,
    BigInteger salt,
    BigInteger root) {
  public List<BigInteger> numbers() {
    return List.of(encrypted, offsetValue, blinding, salt, root);
  }

  public static Cipher of(List<BigInteger> numbers) {
    return new Cipher(
        numbers.get(0), numbers.get(1), numbers.get(2), numbers.get(3), numbers.get(4));
  }
}
