package io.authcsher.audit.internal.scheme;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.Modulus;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SchemeTest {
  static final SecretNumbers KEY = SecretNumbers.generate(2048);
  static final BigInteger N = KEY.known().paillier();
  static final BigInteger SIGNING = KEY.known().signing();
  static final Paillier OWNER = new Paillier(KEY.primes().get(0), KEY.primes().get(1));
  static final UUID PART = new UUID(1, 1);

  final Random random = new Random(1);
  final BigInteger prime = BigInteger.probablePrime(Scheme.PRIME_BITS, random);
  final Scheme scheme = new Scheme(KEY.known(), new UUID(0, 1), prime);
  final Encryptor encryptor = new Encryptor(KEY, scheme);
  final List<Index> indices = IntStream.range(0, 6).mapToObj(row -> new Index(PART, row)).toList();
  final List<BigInteger> values = numbers(5, -7, 0, 1_000_000, 42, -1);
  final List<BigInteger> weights = numbers(3, -2, 1, 7, 1, 100);
  final List<Cipher> ciphers =
      indices.stream().map(index -> encryptor.encrypt(index, values.get(index.row()))).toList();
  final Cipher sum = scheme.evaluate(ciphers, weights);
  final Scheme.Hashes hashes = scheme.hashes(indices, weights);

  static List<BigInteger> numbers(long... values) {
    return Arrays.stream(values).mapToObj(BigInteger::valueOf).toList();
  }

  static Cipher changed(Cipher cipher, int field, UnaryOperator<BigInteger> change) {
    List<BigInteger> numbers = new ArrayList<>(cipher.numbers());
    numbers.set(field, change.apply(numbers.get(field)));
    return Cipher.of(numbers);
  }

  @Test
  void table1OfThePaperIsReproduced() {
    BigInteger n = BigInteger.valueOf(22499);
    Modulus squared = new Modulus(n.pow(2));
    BigInteger generator = BigInteger.valueOf(457224679);
    Paillier paillier = new Paillier(BigInteger.valueOf(151), BigInteger.valueOf(149));
    List<BigInteger> messages = numbers(17, 4, 19, 92);
    List<BigInteger> betas = numbers(14296, 17791, 1576, 6190);
    List<BigInteger> offsets = numbers(64489750, 18170490, 157182719, 365721887);
    List<BigInteger> offsetValue = new ArrayList<>();
    List<BigInteger> blindings = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      BigInteger product =
          squared.multiply(
              squared.multiply(
                  squared.power(generator, messages.get(i)), paillier.encryptZero(betas.get(i))),
              offsets.get(i));
      // Ours decrypts to the base 1 + N, and the paper has a generator of its own.
      offsetValue.add(
          paillier.decrypt(product).multiply(paillier.decrypt(generator).modInverse(n)).mod(n));
      blindings.add(
          product
              .multiply(generator.modPow(offsetValue.get(i).negate(), n))
              .modPow(n.modInverse(BigInteger.valueOf(11100)), n));
    }
    assertThat(offsetValue).isEqualTo(numbers(21311, 18916, 11683, 2353));
    assertThat(blindings).isEqualTo(numbers(8032, 19643, 13555, 12982));
    assertThat(
            IntStream.range(1, 16)
                .filter(set -> Integer.bitCount(set) > 1)
                .filter(
                    set ->
                        IntStream.range(0, 4)
                                .map(i -> (set >> i & 1) * offsetValue.get(i).intValue())
                                .sum()
                            < 22499))
        .containsExactly(0b1010, 0b1100);
  }

  @Test
  void primesAreSafe() {
    assertThat(KEY.primes())
        .doesNotHaveDuplicates()
        .allMatch(
            p ->
                p.bitLength() == 1024
                    && p.isProbablePrime(64)
                    && p.shiftRight(1).isProbablePrime(64));
  }

  @Test
  void honestSumsAlwaysVerifyAndDecrypt() {
    int wrapped = 0;
    for (int round = 0; round < 60; round++) {
      int bits = List.of(1, 8, 64, 300, 1900).get(round % 5);
      List<BigInteger> drawn =
          Stream.generate(
                  () ->
                      new BigInteger(bits, random)
                          .multiply(BigInteger.valueOf(random.nextInt(3) - 1)))
              .limit(6)
              .toList();
      Cipher total = scheme.evaluate(ciphers, drawn);
      assertThat(scheme.verifies(total, scheme.hashes(indices, drawn))).isTrue();
      assertThat(OWNER.decryptSigned(total.encrypted())).isEqualTo(dot(values, drawn));
      wrapped +=
          dot(ciphers.stream().map(Cipher::offsetValue).toList(), drawn).equals(total.offsetValue())
              ? 0
              : 1;
    }
    assertThat(wrapped).isGreaterThan(20);
  }

  @Test
  void everyTreeOfPartialSumsGivesTheSameCipher() {
    List<Cipher> terms =
        IntStream.range(0, 6)
            .mapToObj(i -> scheme.evaluate(List.of(ciphers.get(i)), List.of(weights.get(i))))
            .toList();
    for (int round = 0; round < 5; round++) {
      List<Cipher> left = new ArrayList<>(terms);
      while (left.size() > 1) {
        left.add(
            scheme.add(
                left.remove(random.nextInt(left.size())),
                left.remove(random.nextInt(left.size()))));
      }
      assertThat(left).containsExactly(sum);
    }
  }

  @Test
  void everyAlteredFieldIsRejected() {
    assertThat(scheme.verifies(sum, hashes)).isTrue();
    List<BigInteger> moduli = List.of(N.pow(2), scheme.exponent, N, scheme.exponent, SIGNING);
    for (int field = 0; field < 5; field++) {
      BigInteger modulus = moduli.get(field);
      for (UnaryOperator<BigInteger> change :
          List.<UnaryOperator<BigInteger>>of(
              x -> x.add(ONE),
              x -> ZERO,
              x -> x.add(modulus),
              x -> x.subtract(modulus),
              modulus::subtract)) {
        assertThat(scheme.verifies(changed(sum, field, change), hashes))
            .as("field %s", field)
            .isFalse();
      }
    }
  }

  @Test
  void aShiftedValueIsRejectedThoughItsPaillierEquationHolds() {
    Cipher shifted =
        changed(
            changed(sum, 0, c -> scheme.squared.multiply(c, scheme.shift(ONE))),
            1,
            a -> a.add(ONE));
    assertThat(scheme.verifies(shifted, hashes)).isFalse();
  }

  @Test
  void zerosSatisfyThePublishedCheckAndNotOurs() {
    Cipher zeros = changed(changed(sum, 0, c -> ZERO), 2, b -> ZERO);
    assertThat(
            scheme
                .shift(zeros.offsetValue())
                .multiply(zeros.blinding().modPow(N, N.pow(2)))
                .mod(N.pow(2)))
        .isEqualTo(scheme.squared.multiply(zeros.encrypted(), hashes.offsets()));
    assertThat(scheme.verifies(zeros, hashes)).isFalse();
  }

  @Test
  void thePublishedInverseFactorsTheModulusAndWeSumWithoutIt() {
    BigInteger order =
        KEY.primes().get(2).subtract(ONE).multiply(KEY.primes().get(3).subtract(ONE));
    BigInteger multiple = prime.multiply(prime.modInverse(order)).subtract(ONE);
    BigInteger odd = multiple.shiftRight(multiple.getLowestSetBit());
    assertThat(
            IntStream.range(2, 60)
                .mapToObj(
                    base ->
                        BigInteger.valueOf(base).modPow(odd, SIGNING).subtract(ONE).gcd(SIGNING)))
        .containsAnyElementsOf(KEY.primes());

    List<BigInteger> huge = Collections.nCopies(6, ONE.shiftLeft(Scheme.PRIME_BITS + 8));
    assertThat(dot(ciphers.stream().map(Cipher::offsetValue).toList(), huge))
        .isGreaterThan(scheme.exponent);
    assertThat(scheme.verifies(scheme.evaluate(ciphers, huge), scheme.hashes(indices, huge)))
        .isTrue();
  }

  @Test
  void twoDatasetsGiveAwayARootOnlyIfTheyShareTheirBases() {
    Scheme other =
        new Scheme(
            KEY.known(), new UUID(0, 2), BigInteger.probablePrime(Scheme.PRIME_BITS, random));
    List<Cipher> others =
        indices.stream().map(index -> new Encryptor(KEY, other).encrypt(index, ONE)).toList();
    BigInteger order =
        KEY.primes().get(2).subtract(ONE).multiply(KEY.primes().get(3).subtract(ONE));
    List<Cipher> asPublished =
        IntStream.range(0, 6)
            .mapToObj(
                i ->
                    changed(
                        others.get(i),
                        4,
                        x ->
                            scheme
                                .signing
                                .product(
                                    List.of(
                                        KEY.known().saltBase(),
                                        KEY.known().valueBase(),
                                        scheme.baseOf(indices.get(i))),
                                    List.of(others.get(i).salt(), others.get(i).offsetValue(), ONE))
                                .modPow(other.exponent.modInverse(order), SIGNING)))
            .toList();
    assertThat(recoversRoot(other, asPublished)).isTrue();
    assertThat(recoversRoot(other, others)).isFalse();
    assertThat(scheme.verifies(other.evaluate(others, weights), hashes)).isFalse();
  }

  /**
   * Cancels the bases between datasets, then the salts between two indices, and takes Shamir's
   * root.
   */
  private boolean recoversRoot(Scheme other, List<Cipher> others) {
    BigInteger base = KEY.known().valueBase();
    List<BigInteger> quotients = new ArrayList<>();
    List<BigInteger> salts = new ArrayList<>();
    List<BigInteger> offsetValue = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      quotients.add(
          scheme.signing.product(
              List.of(ciphers.get(i).root(), others.get(i).root()),
              List.of(prime, other.exponent.divide(N).negate())));
      salts.add(ciphers.get(i).salt().subtract(others.get(i).salt()));
      offsetValue.add(ciphers.get(i).offsetValue().subtract(others.get(i).offsetValue()));
    }
    List<BigInteger> cancelling = List.of(salts.get(1), salts.get(0).negate());
    BigInteger power = dot(offsetValue, cancelling);
    BigInteger inverse = power.modInverse(N);
    BigInteger root =
        scheme.signing.product(
            List.of(scheme.signing.product(quotients, cancelling), base),
            List.of(inverse, ONE.subtract(power.multiply(inverse)).divide(N)));
    return root.modPow(N, SIGNING).equals(base);
  }

  @Test
  void anotherDatasetOtherWeightsAndOtherRowsAreRejected() {
    assertThat(
            scheme.verifies(
                sum, new Scheme(KEY.known(), new UUID(0, 2), prime).hashes(indices, weights)))
        .isFalse();
    for (List<BigInteger> used :
        List.of(
            numbers(3, -2, 1, 7, 1, 101),
            numbers(3, -2, 0, 7, 1, 100),
            numbers(3, -2, 2, 7, 1, 100),
            numbers(-2, 3, 1, 7, 1, 100))) {
      assertThat(scheme.verifies(scheme.evaluate(ciphers, used), hashes)).isFalse();
    }
    List<BigInteger> reduced = weights.stream().map(weight -> weight.mod(N)).toList();
    assertThat(scheme.verifies(scheme.evaluate(ciphers, reduced), hashes)).isFalse();
  }

  @Test
  void aRerandomisedSumStillVerifiesAndHoldsTheSameValue() {
    BigInteger fresh = new BigInteger(2000, random);
    Cipher again =
        changed(
            changed(sum, 0, c -> scheme.squared.multiply(c, fresh.modPow(N, N.pow(2)))),
            2,
            b -> scheme.paillier.multiply(b, fresh));
    assertThat(scheme.verifies(again, hashes)).isTrue();
    assertThat(OWNER.decryptSigned(again.encrypted())).isEqualTo(dot(values, weights));
  }

  @Test
  void anIndexThatServedTwiceWouldShowADifferenceSoEveryAttemptHasItsOwn() {
    assertThat(encryptor.encrypt(indices.get(0), values.get(0))).isEqualTo(ciphers.get(0));
    assertThat(
            encryptor
                .encrypt(indices.get(0), BigInteger.valueOf(8))
                .offsetValue()
                .subtract(ciphers.get(0).offsetValue()))
        .isEqualTo(BigInteger.valueOf(3));
    Encryptor.Part first = encryptor.encrypt(numbers(5));
    Encryptor.Part retry = encryptor.encrypt(numbers(8));
    assertThat(first.id()).isNotEqualTo(retry.id());
    assertThat(
            retry
                .ciphers()
                .get(0)
                .offsetValue()
                .subtract(first.ciphers().get(0).offsetValue())
                .bitLength())
        .isGreaterThan(1900);
  }

  @Test
  void aWrongRootIsNeverReleased() {
    // With a composite in a prime's place, the remainder theorem goes wrong as it would after a
    // fault.
    BigInteger composite =
        KEY.primes()
            .get(3)
            .add(BigInteger.valueOf(6 * 35 * 11))
            .nextProbablePrime()
            .subtract(BigInteger.TWO);
    BigInteger modulus = KEY.primes().get(2).multiply(composite);
    SecretNumbers faulty =
        new SecretNumbers(
            List.of(KEY.primes().get(0), KEY.primes().get(1), KEY.primes().get(2), composite),
            KEY.seed(),
            new PublicNumbers(
                N, modulus, BigInteger.TWO, BigInteger.valueOf(4), KEY.known().verifyingKey()));
    assertThatThrownBy(
            () ->
                new Encryptor(faulty, new Scheme(faulty.known(), PART, prime))
                    .encrypt(indices.get(0), ONE))
        .hasMessageContaining("failed its own check");
  }

  static BigInteger dot(List<BigInteger> a, List<BigInteger> b) {
    return IntStream.range(0, a.size())
        .mapToObj(i -> a.get(i).multiply(b.get(i)))
        .reduce(ZERO, BigInteger::add);
  }
}
