package io.authcsher.he;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntegerSchemeTest {
  static final SecretKey SECRET = SecretKey.generate(Context.of(14, 6));
  static final PublicKey KEY = SECRET.newPublicKey();
  static final IntegerScheme SCHEME = Primes.STANDARD.get(7);
  static final long T = SCHEME.modulus();
  static final int WIRE = KEY.context().wireBytes(6);

  final Random random = new Random(1);
  final long[] rests = slots();

  static Stream<IntegerScheme> oneOfEachSize() {
    return Primes.sizes().map(primes -> primes.get(primes.count() - 1));
  }

  long[] slots() {
    return random.longs(16_384, 1 - T, T).toArray();
  }

  static long[] expected(IntFunction<BigInteger> slot) {
    return IntStream.range(0, 16_384).mapToObj(slot).mapToLong(SCHEME::reduce).toArray();
  }

  static BigInteger product(long... factors) {
    return Arrays.stream(factors)
        .mapToObj(BigInteger::valueOf)
        .reduce(BigInteger.ONE, BigInteger::multiply);
  }

  static double[] doubles(long[] integers) {
    return Arrays.stream(integers).asDoubleStream().toArray();
  }

  @Test
  void productsAndTheirTotalsAreExact() {
    Ciphertext quiet = SCHEME.rescale(SCHEME.encrypt(KEY, 5, rests));
    assertThat(SCHEME.noise(SECRET, quiet)).isLessThan(256.0 * (double) T);
    Ciphertext square = SCHEME.multiply(quiet, quiet, SECRET.newRelinearizationKey());
    long dropped = SCHEME.inverse(KEY.context().prime(4));
    long[] squares = expected(i -> product(rests[i], dropped).pow(2));
    assertThat(SCHEME.decrypt(SECRET, square)).isEqualTo(squares);

    long[] released = SCHEME.decrypt(SECRET, SCHEME.keepOnlyTotal(square, KEY));
    assertThat(Arrays.stream(released).sum() % T).isEqualTo(Arrays.stream(squares).sum() % T);
    assertThat(IntStream.range(0, 16_384).filter(i -> released[i] == squares[i])).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("io.authcsher.he.LoopsTest#engines")
  void residualsAreExactAndRangeSumsSmall(Engine engine) {
    long[] carries = slots();
    long[] signs = slots();
    long[] offsets = slots();
    byte[] pair = new byte[2 * WIRE];
    try (IntegerEncryptor encryptor = new IntegerEncryptor(KEY, 6, engine, SCHEME)) {
      encryptor.encrypt(rests, pair, 0);
      encryptor.encrypt(carries, pair, WIRE);
    }
    Fold fold = new Fold(KEY, 6, engine, T, 1);
    fold.add(pair, 0, new int[] {-7});
    fold.add(pair, WIRE, new double[][] {doubles(signs)});
    fold.addOffsets(0, doubles(offsets));
    fold.addOffsets(0, doubles(offsets));
    List<Ciphertext> sums = fold.finish().stream().map(sum -> Ciphertext.read(KEY, sum)).toList();

    assertThat(SCHEME.decrypt(SECRET, sums.get(5)))
        .isEqualTo(
            expected(
                i ->
                    product(-14, rests[i])
                        .add(product(2, signs[i], carries[i]))
                        .add(product(4, offsets[i]))));
    assertThat(SCHEME.noise(SECRET, sums.get(0)) / (double) T).isBetween(1000.0, 8192.0);
  }

  @Test
  void misuseThrows() {
    assertThatThrownBy(() -> new Fold(KEY, 6, Engine.fastest(), 65_537, 1))
        .hasMessageContaining("41 to 58 bits");
    assertThatThrownBy(() -> IntegerScheme.of(T + 2)).hasMessageContaining("unknown");
    assertThatThrownBy(() -> IntegerScheme.of(0)).hasMessageContaining("unknown");
    assertThatThrownBy(() -> SCHEME.encrypt(KEY, 6, new long[8192]))
        .hasMessageContaining("each slot");
    for (long slot : new long[] {T, -T, Long.MIN_VALUE, Long.MAX_VALUE}) {
      rests[5] = slot;
      assertThatThrownBy(() -> SCHEME.encrypt(KEY, 6, rests))
          .hasMessageContaining("smaller than the modulus");
    }
    assertThatThrownBy(() -> SCHEME.rescale(SCHEME.truncate(KEY.encrypt(1), 1)))
        .hasMessageContaining("no prime is left");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 6})
  void aFloodFillsEveryCoefficientAndLeavesTheSlots(int limbs) {
    long[] slots = expected(slot -> product(rests[slot]));
    Ciphertext quiet = SCHEME.encrypt(KEY, limbs, rests);
    Ciphertext flooded = SCHEME.encryptFlooded(KEY, limbs, rests);
    double size = SCHEME.floodSize(KEY.context().modulusBits(limbs));
    Ciphertext whole = flooded.multiply(T);
    int[] quarters = new int[4];
    for (double coefficient : whole.callWith(SECRET, Jni::coefficients)) {
      quarters[(int) (2 + 1.999 * coefficient * whole.scale() / size)]++;
    }

    assertThat(SCHEME.decrypt(SECRET, quiet)).isEqualTo(slots);
    assertThat(SCHEME.noise(SECRET, quiet)).isLessThan(0x1p13 * (double) T);
    assertThat(SCHEME.decrypt(SECRET, flooded)).isEqualTo(slots);
    assertThat(size / Math.pow(2, KEY.context().modulusBits(limbs))).isBetween(0.15, 0.3);
    assertThat(Arrays.stream(quarters)).allMatch(count -> Math.abs(count - 4096) < 500);
  }

  @Test
  void aFloodIsUniformInItsLowDigitsToo() {
    // Under two limbs the flood has two digits, and a double still holds all of its bits.
    Ciphertext flooded = SCHEME.encryptFlooded(KEY, 2, new long[16_384]);
    double[] phase = flooded.callWith(SECRET, Jni::coefficients);
    int[] quarters = new int[4];
    Arrays.stream(phase)
        .mapToLong(coefficient -> Math.round(coefficient * flooded.scale()))
        .forEach(integer -> quarters[(int) (integer >> 30) & 3]++);

    assertThat(Arrays.stream(quarters)).allMatch(count -> Math.abs(count - 4096) < 500);
  }

  @ParameterizedTest
  @MethodSource("oneOfEachSize")
  void productsOfResiduesAreExactAtTheEdges(IntegerScheme prime) {
    long t = prime.modulus();
    long[] edges = {0, 1, -1, 2, t - 1, 1 - t, t, t / 2, t / 2 + 1, 2 * t + 1, -2 * t - 1};
    long[] factors =
        LongStream.concat(Arrays.stream(edges), random.longs(200, -2 * t, 2 * t)).toArray();
    for (long a : factors) {
      for (long b : factors) {
        assertThat(prime.times(a, b)).isEqualTo(prime.reduce(product(a, b)));
      }
    }
    for (long large : new long[] {(1L << 60) - 1, 1 - (1L << 60)}) {
      assertThat(prime.times(large, t - 1)).isEqualTo(prime.reduce(product(large, t - 1)));
    }
  }
}
