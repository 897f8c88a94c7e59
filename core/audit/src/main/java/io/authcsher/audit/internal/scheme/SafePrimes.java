package io.authcsher.audit.internal.scheme;

import io.authcsher.he.Modulus;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;

/** Finds primes p for which (p - 1) / 2 is prime too. */
final class SafePrimes {
  private static final int SIEVE_LIMIT = 1 << 20;
  private static final int WINDOW = 1 << 20;
  private static final int CERTAINTY = 128;
  private static final int[] SMALL_PRIMES = oddPrimesBelow(SIEVE_LIMIT);

  private SafePrimes() {}

  /** Returns a prime whose top two bits are set, so that the product of two has twice the bits. */
  static BigInteger generate(int bits, Random random) {
    while (true) {
      BigInteger start =
          new BigInteger(bits, random).setBit(bits - 1).setBit(bits - 2).or(BigInteger.valueOf(3));
      BitSet struck = sieve(start);
      for (int step = struck.nextClearBit(0); step < WINDOW; step = struck.nextClearBit(step + 1)) {
        BigInteger candidate = start.add(BigInteger.valueOf(4L * step));
        if (candidate.bitLength() == bits && isSafe(candidate)) {
          return candidate;
        }
      }
    }
  }

  /**
   * Marks each step of four from the start at which a small prime divides the candidate, or the
   * candidate less one.
   */
  private static BitSet sieve(BigInteger start) {
    BitSet struck = new BitSet(WINDOW);
    for (int prime : SMALL_PRIMES) {
      long half = (prime + 1L) / 2;
      long quarter = half * half % prime;
      long residue = start.mod(BigInteger.valueOf(prime)).longValue();
      for (int excluded = 0; excluded <= 1; excluded++) {
        for (long step = (prime + excluded - residue) * quarter % prime;
            step < WINDOW;
            step += prime) {
          struck.set((int) step);
        }
      }
    }
    return struck;
  }

  // If the half is prime, Fermat's test proves the whole prime, by Pocklington's criterion.
  private static boolean isSafe(BigInteger candidate) {
    return new Modulus(candidate)
            .power(BigInteger.TWO, candidate.subtract(BigInteger.ONE))
            .equals(BigInteger.ONE)
        && candidate.shiftRight(1).isProbablePrime(CERTAINTY);
  }

  private static int[] oddPrimesBelow(int limit) {
    BitSet composite = new BitSet(limit);
    for (int factor = 3; factor * factor < limit; factor += 2) {
      for (int multiple = factor * factor; multiple < limit; multiple += factor) {
        composite.set(multiple);
      }
    }
    return IntStream.iterate(3, odd -> odd < limit, odd -> odd + 2)
        .filter(odd -> !composite.get(odd))
        .toArray();
  }
}
