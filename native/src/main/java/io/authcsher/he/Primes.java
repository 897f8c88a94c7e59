package io.authcsher.he;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The plaintext primes just above one power of two, in the order in which a sum takes them. A
 * larger size needs fewer primes for a sum, and a smaller one fewer limbs for a product.
 */
public record Primes(int bits) {
  private static final List<Integer> SIZES = List.of(48, 40, 44, 52, 57);
  private static final int STANDARD_COUNT = 32;
  // Every party keeps tables for each prime that it meets, so the other sizes have few.
  private static final int OTHER_COUNT = 4;
  // A prime that is 1 modulo this serves every ring.
  private static final long STEP = 1 << 17;
  private static final Map<Integer, List<IntegerScheme>> FOUND = new ConcurrentHashMap<>();

  /** This is the size of the views, of ruled queries and of the very largest sums. */
  public static final Primes STANDARD = new Primes(SIZES.get(0));

  public Primes {
    if (!SIZES.contains(bits)) {
      throw new IllegalArgumentException("an unknown size of plaintext modulus");
    }
  }

  /** Returns every size, with the standard one first and the others from the smallest up. */
  public static Stream<Primes> sizes() {
    return SIZES.stream().map(Primes::new);
  }

  /** Returns the primes of the size that a modulus has. */
  public static Primes around(long modulus) {
    return new Primes(Long.SIZE - 1 - Long.numberOfLeadingZeros(modulus));
  }

  public int count() {
    return equals(STANDARD) ? STANDARD_COUNT : OTHER_COUNT;
  }

  public IntegerScheme get(int index) {
    return all().get(index);
  }

  public List<IntegerScheme> all() {
    return FOUND.computeIfAbsent(
        bits,
        absent ->
            LongStream.iterate((1L << bits) + 1, candidate -> candidate + STEP)
                .filter(candidate -> BigInteger.valueOf(candidate).isProbablePrime(100))
                .limit(count())
                .mapToObj(IntegerScheme::new)
                .toList());
  }

  /** Returns how many primes hold any integer of that many bits. It may be more than there are. */
  public int neededFor(int integerBits) {
    return (integerBits + bits - 1) / bits;
  }
}
