package io.authcsher.audit.internal.scheme;

import static io.authcsher.lake.internal.common.codec.Codecs.BIG_INTEGER;
import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signer;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/**
 * Holds a public key. The numbers for each index are not in it, but are hashed from the dataset's
 * id.
 *
 * @param paillier the modulus that values are encrypted under, N in the paper
 * @param signing the modulus of the homomorphic signatures
 * @param saltBase the paper's g0
 * @param valueBase the paper's g1
 * @param verifyingKey for the Ed25519 signatures of manifests
 */
public record PublicNumbers(
    BigInteger paillier,
    BigInteger signing,
    BigInteger saltBase,
    BigInteger valueBase,
    byte[] verifyingKey) {
  public static final int DEFAULT_BITS = 3072;
  public static final int MAX_BYTES = 1 << 14;
  public static final List<Integer> SIZES = List.of(2048, 3072);

  public static final Codec<PublicNumbers> CODEC =
      Codec.object(
          (key, out) ->
              out.put("paillier", BIG_INTEGER, key.paillier)
                  .put("signing", BIG_INTEGER, key.signing)
                  .put("saltBase", BIG_INTEGER, key.saltBase)
                  .put("valueBase", BIG_INTEGER, key.valueBase)
                  .put("verifyingKey", BYTES, key.verifyingKey),
          in ->
              new PublicNumbers(
                  in.get("paillier", BIG_INTEGER),
                  in.get("signing", BIG_INTEGER),
                  in.get("saltBase", BIG_INTEGER),
                  in.get("valueBase", BIG_INTEGER),
                  in.get("verifyingKey", BYTES)));

  public PublicNumbers {
    if (!SIZES.contains(paillier.bitLength())
        || signing.bitLength() != paillier.bitLength()
        || !Stream.of(paillier, signing)
            .allMatch(modulus -> modulus.signum() > 0 && modulus.testBit(0))
        || !isUnit(saltBase, signing)
        || !isUnit(valueBase, signing)
        || !Signer.isVerifyingKey(verifyingKey)) {
      throw new IllegalArgumentException("no such key");
    }
  }

  public int bits() {
    return paillier.bitLength();
  }

  /**
   * Stored ciphers depend on this hash, so a later version of the format must still hash version 1.
   */
  public String fingerprint() {
    return Sha256.hex(Format.AUDIT_PUBLIC_KEY.encode(CODEC, this));
  }

  private static boolean isUnit(BigInteger number, BigInteger modulus) {
    return number.signum() > 0
        && number.compareTo(modulus) < 0
        && number.gcd(modulus).equals(BigInteger.ONE);
  }
}
