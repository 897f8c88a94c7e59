package io.authcsher.audit.internal.scheme;

import static io.authcsher.lake.internal.common.codec.Codecs.BIG_INTEGER;
import static io.authcsher.lake.internal.common.codec.Codecs.SECRET;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.crypto.Expansion;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.home.Companion;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Holds the owner's key.
 *
 * @param primes two for the Paillier modulus, and then two for the signing one
 * @param seed what the Ed25519 key and each record's randomness derive from
 */
public record SecretNumbers(List<BigInteger> primes, Secret seed, PublicNumbers known) {
  public static final Codec<SecretNumbers> CODEC =
      Codec.object(
          (key, out) ->
              out.put("primes", list(BIG_INTEGER), key.primes)
                  .put("seed", SECRET, key.seed)
                  .put("known", PublicNumbers.CODEC, key.known),
          in ->
              new SecretNumbers(
                  in.get("primes", list(BIG_INTEGER)),
                  in.get("seed", SECRET),
                  in.get("known", PublicNumbers.CODEC)));

  public SecretNumbers {
    primes = List.copyOf(primes);
    requireNonNull(seed);
    if (primes.size() != 4
        || !primes.get(0).multiply(primes.get(1)).equals(known.paillier())
        || !primes.get(2).multiply(primes.get(3)).equals(known.signing())) {
      throw new IllegalArgumentException("no such key");
    }
  }

  /** Generates a key from safe primes of one size, so that none divides another's group order. */
  public static SecretNumbers generate(int bits) {
    if (!PublicNumbers.SIZES.contains(bits)) {
      throw new InvalidInputException("An audit key has 3072 or 2048 bits. Choose one of those.");
    }
    SecureRandom random = new SecureRandom();
    List<BigInteger> primes =
        IntStream.range(0, 4)
            .parallel()
            .mapToObj(at -> SafePrimes.generate(bits / 2, random))
            .toList();
    BigInteger signing = primes.get(2).multiply(primes.get(3));
    Supplier<BigInteger> base =
        () -> new BigInteger(bits + Expansion.SPARE_BITS, random).mod(signing);
    Secret seed = Secret.generate();
    return new SecretNumbers(
        primes,
        seed,
        new PublicNumbers(
            primes.get(0).multiply(primes.get(1)),
            signing,
            base.get(),
            base.get(),
            signerOf(seed).verifyingKey()));
  }

  public static SecretNumbers load(Path file) {
    return Companion.AUDIT.readKey(file, CODEC);
  }

  public Signer signer() {
    return signerOf(seed);
  }

  @Override
  public String toString() {
    return "SecretNumbers";
  }

  private static Signer signerOf(Secret seed) {
    return new Signer("audit", seed.derive("audit", "signing"));
  }
}
