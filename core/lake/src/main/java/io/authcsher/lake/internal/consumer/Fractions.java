package io.authcsher.lake.internal.consumer;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.ExactBounds;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Holds a decimal as a fraction modulo each prime: its integer divided by its power of ten. Sums of
 * any scales then add as they are, where a multiplication to align them would add to their noise.
 */
final class Fractions {
  private Fractions() {}

  /** Returns the measure with its slots divided by its power of ten. */
  static Measure of(Measure measure) {
    BigInteger unit = unit(measure.decimals(), measure.primes());
    return new Measure(
        measure.products().stream()
            .map(
                term ->
                    new Measure.Product(
                        term.coefficient().multiply(unit), term.inputs(), term.factors()))
            .toList(),
        measure.decimals(),
        measure.binaryPlaces(),
        measure.magnitude(),
        measure.primes());
  }

  /** Returns a sum of such a measure, with the division recorded in its factors. */
  static EncryptedVector described(EncryptedVector sum) {
    ExactBounds shape = (ExactBounds) sum.shape();
    BigInteger unit = unit(shape.scale(), shape.factors().size());
    List<Long> factors =
        IntStream.range(0, shape.factors().size())
            .mapToObj(
                at -> {
                  IntegerScheme prime = Primes.STANDARD.get(at);
                  return prime.times(shape.factors().get(at), prime.reduce(unit));
                })
            .toList();
    return new EncryptedVector(
        new ExactBounds(shape.scale(), shape.magnitude(), shape.noise(), factors),
        sum.ciphertexts());
  }

  private static BigInteger unit(int decimals, int primes) {
    BigInteger modulus =
        Primes.STANDARD.all().subList(0, primes).stream()
            .map(prime -> BigInteger.valueOf(prime.modulus()))
            .reduce(BigInteger.ONE, BigInteger::multiply);
    return BigInteger.TEN.modPow(BigInteger.valueOf(-decimals), modulus);
  }
}
