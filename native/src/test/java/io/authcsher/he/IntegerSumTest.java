package io.authcsher.he;

import static io.authcsher.he.IntegerSchemeTest.KEY;
import static io.authcsher.he.IntegerSchemeTest.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class IntegerSumTest {
  static final SwitchKey RELINEARIZATION = SECRET.newRelinearizationKey();
  static final int SLOTS = 16_384;

  final Random random = new Random(1);

  static Stream<Arguments> enginesAndPrimes() {
    return Engine.supported().stream()
        .flatMap(
            engine ->
                Stream.of(40, 48, 57).map(bits -> Arguments.of(engine, new Primes(bits).get(1))));
  }

  long[] slots(IntegerScheme prime) {
    long[] slots = random.longs(SLOTS, 1 - prime.modulus(), prime.modulus()).toArray();
    slots[0] = prime.modulus() - 1;
    slots[1] = 1 - prime.modulus();
    return slots;
  }

  static long[] each(IntToLongFunction slot) {
    return IntStream.range(0, SLOTS).mapToLong(slot).toArray();
  }

  static byte[] wire(PublicKey key, int limbs, Engine engine, IntegerScheme prime, long[] slots) {
    byte[] wire = new byte[key.context().wireBytes(limbs)];
    try (IntegerEncryptor encryptor = new IntegerEncryptor(key, limbs, engine, prime)) {
      encryptor.encrypt(slots, wire, 0);
    }
    return wire;
  }

  @ParameterizedTest
  @MethodSource("enginesAndPrimes")
  void weightedSumsAndTheirProductsAreExact(Engine engine, IntegerScheme prime) {
    long[] first = slots(prime);
    long[] second = slots(prime);
    long[] weights = slots(prime);
    long[] offsets = slots(prime);
    IntegerSum.Family family = new IntegerSum.Family(KEY, prime, engine);
    IntegerSum row = family.zero(6);
    row.add(family.doubled(wire(KEY, 6, engine, prime, first), 0, 6), -3);
    row.addWeighted(family.doubled(wire(KEY, 6, Engine.fastest(), prime, second), 0, 6), weights);
    row.addSlots(offsets);
    long[] slots =
        each(
            i ->
                prime.times(
                    1,
                    prime.times(-6, first[i])
                        + prime.times(2 * weights[i], second[i])
                        + offsets[i]));
    assertThat(prime.decrypt(SECRET, row.finish())).isEqualTo(slots);

    IntegerSum quiet = row.rescaled(2);
    IntegerSum quieter = row.rescaled(3);
    long twice = prime.inverse(prime.times(KEY.context().prime(5), KEY.context().prime(4)));
    long thrice = prime.times(twice, prime.inverse(KEY.context().prime(3)));
    assertThat(prime.decrypt(SECRET, quieter.finish()))
        .isEqualTo(each(i -> prime.times(slots[i], thrice)));

    IntegerSum squares = family.zero(4);
    squares.addProduct(quiet, quiet, 2);
    squares.addProduct(quiet, quiet, 3);
    squares.relinearise(() -> RELINEARIZATION);
    long[] roots = each(i -> prime.times(slots[i], twice));
    assertThat(prime.decrypt(SECRET, squares.finish()))
        .isEqualTo(each(i -> prime.times(5, prime.times(roots[i], roots[i]))));
  }

  @Test
  @Tag("heavy")
  void theLargestRingRelinearisesWithItsWiderDigits() {
    SecretKey secret = SecretKey.generate(Context.of(16, 4));
    PublicKey key = secret.newPublicKey();
    IntegerScheme prime = Primes.STANDARD.get(0);
    long[] slots = LongStream.range(0, 1 << 16).toArray();
    IntegerSum.Family family = new IntegerSum.Family(key, prime, Engine.fastest());
    IntegerSum doubled = family.doubled(wire(key, 4, Engine.fastest(), prime, slots), 0, 4);
    IntegerSum square = family.zero(3);
    square.addProduct(doubled, doubled, 1);
    square.relinearise(secret::newRelinearizationKey);

    assertThat(prime.decrypt(secret, square.finish()))
        .isEqualTo(Arrays.stream(slots).map(slot -> 4 * slot * slot).toArray());
  }

  @Test
  void finishingTwiceGivesUnrelatedBytes() {
    IntegerSum zero = new IntegerSum.Family(KEY, Primes.STANDARD.get(0), Engine.fastest()).zero(4);

    assertThat(zero.finish().toBytes()).isNotEqualTo(zero.finish().toBytes());
  }

  @Test
  void misuseThrowsAndSpoilsTheSum() {
    IntegerSum.Family family = new IntegerSum.Family(KEY, Primes.STANDARD.get(0), Engine.fastest());
    IntegerSum.Family other = new IntegerSum.Family(KEY, Primes.STANDARD.get(1), Engine.fastest());
    byte[] outOfRange = new byte[KEY.context().wireBytes(4)];
    Arrays.fill(outOfRange, (byte) -1);
    IntegerSum product = family.zero(4);
    product.addProduct(family.zero(4), family.zero(4), 1);
    IntegerSum spoiled = family.zero(4);

    assertThatThrownBy(() -> family.doubled(outOfRange, 0, 4))
        .isInstanceOf(MalformedDataException.class);
    assertThatThrownBy(() -> family.doubled(outOfRange, 1, 4)).hasMessageContaining("too short");
    assertThatThrownBy(() -> family.zero(7)).hasMessageContaining("limbs");
    assertThatThrownBy(() -> family.zero(4).add(family.zero(3), 1)).hasMessageContaining("too few");
    assertThatThrownBy(() -> family.zero(4).add(other.zero(4), 1)).hasMessageContaining("primes");
    assertThatThrownBy(product::finish).hasMessageContaining("relinearised first");
    assertThatThrownBy(() -> spoiled.add(spoiled, 1)).hasMessageContaining("own operand");
    assertThatThrownBy(spoiled::finish).hasMessageContaining("earlier call");
  }
}
