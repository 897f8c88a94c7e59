package io.authcsher.bench;

import static java.math.BigInteger.ONE;

import io.authcsher.audit.internal.scheme.Cipher;
import io.authcsher.audit.internal.scheme.PublicNumbers;
import io.authcsher.audit.internal.scheme.Scheme;
import io.authcsher.audit.internal.scheme.SecretNumbers;
import io.authcsher.lake.internal.common.crypto.Expansion;
import io.authcsher.lake.internal.common.signing.Signer;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** LEPCoV as Struck, Schabhüser, Demirel and Buchmann publish it, step by step on BigInteger. */
@Warmup(iterations = 1, time = 2)
@Measurement(iterations = 2, time = 2)
@SuppressWarnings("NullAway.Init") // JMH calls the setup
public class AuditBaseline extends PerValue {
  private final SecureRandom random = new SecureRandom();
  private final List<BigInteger> weights = Auditing.weights(Auditing.PAPER_VALUES);
  private final SecretNumbers key = SecretNumbers.generate(PublicNumbers.DEFAULT_BITS);
  private final BigInteger paillier = key.known().paillier();
  private final BigInteger squared = paillier.pow(2);
  private final BigInteger signing = key.known().signing();
  private final BigInteger lambda = orderOf(0).divide(BigInteger.TWO);
  private final BigInteger generator = below(paillier).multiply(paillier).add(ONE);
  private final BigInteger unscaling = logarithm(generator).modInverse(paillier);
  private final BigInteger prime = BigInteger.probablePrime(Scheme.PRIME_BITS, random);
  private final BigInteger exponent = prime.multiply(paillier);
  private final BigInteger primeInverse = prime.modInverse(orderOf(2));
  private final byte[] signature = key.signer().sign(prime.toByteArray());
  private final List<BigInteger> bases =
      Stream.generate(() -> below(signing)).limit(weights.size()).toList();
  private List<Cipher> ciphers;
  private Cipher sum;

  @Setup
  public void encryptAll(BenchmarkParams benchmark) {
    if (!benchmark.getBenchmark().endsWith("encrypt")) {
      // Evaluating takes as long whatever the ciphers hold, and 500 real ones would take minutes.
      List<Cipher> few = IntStream.range(0, 4).mapToObj(this::encrypt).toList();
      if (!verifies(
          evaluate(few, weights.subList(0, few.size())), weights.subList(0, few.size()))) {
        throw new IllegalStateException("the baseline rejects an honest sum");
      }
      ciphers = IntStream.range(0, weights.size()).mapToObj(i -> few.get(i % few.size())).toList();
      sum = evaluate();
    }
  }

  @Benchmark
  public Cipher encrypt() {
    return encrypt(0);
  }

  private Cipher encrypt(int index) {
    BigInteger encrypted =
        generator
            .modPow(Auditing.VALUE, squared)
            .multiply(below(paillier).modPow(paillier, squared))
            .mod(squared);
    BigInteger product = encrypted.multiply(hash(index)).mod(squared);
    BigInteger offsetValue = logarithm(product).multiply(unscaling).mod(paillier);
    BigInteger blinding =
        product
            .multiply(generator.modPow(offsetValue.negate(), paillier))
            .modPow(paillier.modInverse(lambda), paillier);
    BigInteger salt = below(exponent);
    BigInteger root =
        signed(salt, offsetValue)
            .multiply(bases.get(index))
            .modPow(exponent.modInverse(orderOf(2)), signing);
    return new Cipher(encrypted, offsetValue, blinding, salt, root);
  }

  @Benchmark
  public Cipher evaluate() {
    return evaluate(ciphers, weights);
  }

  private Cipher evaluate(List<Cipher> terms, List<BigInteger> factors) {
    BigInteger offsetValue = BigInteger.ZERO;
    BigInteger salt = BigInteger.ZERO;
    for (int i = 0; i < terms.size(); i++) {
      offsetValue = offsetValue.add(terms.get(i).offsetValue().multiply(factors.get(i)));
      salt = salt.add(terms.get(i).salt().multiply(factors.get(i)));
    }
    BigInteger wraps =
        signed(salt.divide(exponent), offsetValue.divide(paillier).multiply(primeInverse));
    return new Cipher(
        product(i -> terms.get(i).encrypted(), factors, squared),
        offsetValue.mod(paillier),
        product(i -> terms.get(i).blinding(), factors, squared),
        salt.mod(exponent),
        product(i -> terms.get(i).root(), factors, signing)
            .multiply(wraps.modInverse(signing))
            .mod(signing));
  }

  @Benchmark
  public boolean verify() {
    return verifies(sum, weights);
  }

  private boolean verifies(Cipher total, List<BigInteger> factors) {
    boolean isSigned =
        total
            .root()
            .modPow(exponent, signing)
            .equals(
                signed(total.salt(), total.offsetValue())
                    .multiply(product(bases::get, factors, signing))
                    .mod(signing));
    boolean isBound =
        generator
            .modPow(total.offsetValue(), squared)
            .multiply(total.blinding().modPow(paillier, squared))
            .mod(squared)
            .equals(total.encrypted().multiply(product(this::hash, factors, squared)).mod(squared));
    return Signer.verifies(key.known().verifyingKey(), prime.toByteArray(), signature)
        && isSigned
        && isBound;
  }

  private static BigInteger product(
      IntFunction<BigInteger> base, List<BigInteger> powers, BigInteger modulus) {
    BigInteger product = ONE;
    for (int i = 0; i < powers.size(); i++) {
      product = product.multiply(base.apply(i).modPow(powers.get(i), modulus)).mod(modulus);
    }
    return product;
  }

  private BigInteger signed(BigInteger salt, BigInteger offsetValue) {
    return key.known()
        .saltBase()
        .modPow(salt, signing)
        .multiply(key.known().valueBase().modPow(offsetValue, signing))
        .mod(signing);
  }

  private BigInteger logarithm(BigInteger ciphertext) {
    return ciphertext.modPow(lambda, squared).divide(paillier);
  }

  private BigInteger hash(int index) {
    return Expansion.below(squared, "baseline", index);
  }

  private BigInteger orderOf(int first) {
    return key.primes()
        .get(first)
        .subtract(ONE)
        .multiply(key.primes().get(first + 1).subtract(ONE));
  }

  private BigInteger below(BigInteger limit) {
    return new BigInteger(limit.bitLength() + Expansion.SPARE_BITS, random).mod(limit);
  }
}
