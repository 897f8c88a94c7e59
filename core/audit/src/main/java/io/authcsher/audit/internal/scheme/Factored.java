package io.authcsher.audit.internal.scheme;

import io.authcsher.he.Modulus;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Computes powers modulo a product of two known primes. */
final class Factored {
  final List<Modulus> primes;

  private final BigInteger inverse;

  Factored(BigInteger first, BigInteger second) {
    this.primes = List.of(new Modulus(first), new Modulus(second));
    this.inverse = first.modInverse(second);
  }

  /** Returns the number that has the given residues. The function takes a prime's position. */
  BigInteger combine(IntFunction<BigInteger> residues) {
    BigInteger first = residues.apply(0);
    return primes
        .get(1)
        .multiply(residues.apply(1).subtract(first), inverse)
        .multiply(primes.get(0).value())
        .add(first);
  }

  BigInteger orderOf(int prime) {
    return primes.get(prime).value().subtract(BigInteger.ONE);
  }

  /** Returns the power modulo one of the primes. */
  BigInteger power(int prime, BigInteger base, BigInteger exponent) {
    return primes.get(prime).power(base, exponent.mod(orderOf(prime)), orderOf(prime).bitLength());
  }

  /** Looks at each prime alone, so that it cannot share a fault with {@link #combine}. */
  boolean isPower(BigInteger base, BigInteger exponent, BigInteger expected) {
    return IntStream.range(0, primes.size())
        .allMatch(
            prime -> power(prime, base, exponent).equals(expected.mod(primes.get(prime).value())));
  }
}
