package io.authcsher.lake.internal.application;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** The Chinese remainder theorem over the first few plaintext primes. */
final class Remainders {
  private final List<IntegerScheme> primes;
  private final List<BigInteger> radixes = new ArrayList<>(List.of(BigInteger.ONE));
  private final List<Long> inverses = new ArrayList<>();

  Remainders(Primes primes) {
    this.primes = primes.all();
  }

  /** Returns the integer nearest to zero that has those residues, one for each prime in order. */
  BigInteger join(long[] residues, int first, int count) {
    BigInteger integer = BigInteger.valueOf(centred(residues[first], primes.get(0)));
    for (int index = 1; index < count; index++) {
      IntegerScheme prime = primes.get(index);
      if (index == radixes.size()) {
        long before = primes.get(index - 1).modulus();
        radixes.add(radixes.get(index - 1).multiply(BigInteger.valueOf(before)));
        inverses.add(prime.inverse(prime.reduce(radixes.get(index))));
      }
      long known =
          integer.bitLength() < Long.SIZE
              ? Math.floorMod(integer.longValue(), prime.modulus())
              : prime.reduce(integer);
      long digit = prime.times(residues[first + index] - known, inverses.get(index - 1));
      if (digit != 0) {
        integer =
            integer.add(radixes.get(index).multiply(BigInteger.valueOf(centred(digit, prime))));
      }
    }
    return integer;
  }

  private static long centred(long residue, IntegerScheme prime) {
    return residue > prime.modulus() / 2 ? residue - prime.modulus() : residue;
  }
}
