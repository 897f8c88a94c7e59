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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntegerSchemeTest {
  static final SecretKey SECRET = SecretKey.generate(Context.of(14, 6));
  static final PublicKey KEY = SECRET.newPublicKey();
  static final IntegerScheme SCHEME = IntegerScheme.ALL.get(7);
  static final long T = SCHEME.modulus();
  static final int WIRE = KEY.context().wireBytes(6);

  final Random random = new Random(1);
  final double[] rests = slots();
  final double[] carries = slots();
  final double[] signs = slots();
  final double[] offsets = slots();

  double[] slots() {
    return random.longs(16_384, 1 - T, T).asDoubleStream().toArray();
  }

  static long[] expected(IntFunction<BigInteger> slot) {
    return IntStream.range(0, 16_384).mapToObj(slot).mapToLong(SCHEME::reduce).toArray();
  }

  static BigInteger product(double... factors) {
    return Arrays.stream(factors)
        .mapToObj(factor -> BigInteger.valueOf((long) factor))
        .reduce(BigInteger.ONE, BigInteger::multiply);
  }

  byte[] pair(Engine engine) {
    byte[] pair = new byte[2 * WIRE];
    try (Encryptor encryptor = new Encryptor(KEY, 6, engine, T)) {
      encryptor.encrypt(rests, pair, 0);
      encryptor.encrypt(carries, pair, WIRE);
    }
    return pair;
  }

  @ParameterizedTest
  @MethodSource("io.authcsher.he.LoopsTest#engines")
  void rowsTheirProductsAndTheirTotalsAreExact(Engine engine) {
    Reconstruction loop = new Reconstruction(KEY, 6, engine, T);
    loop.add(pair(Engine.fastest()), signs, 1, offsets);
    Ciphertext row = loop.finish();
    long[] slots =
        expected(
            i ->
                product(2, Math.abs(signs[i]), rests[i])
                    .add(product(2, signs[i], carries[i]))
                    .add(product(2, offsets[i])));
    assertThat(SCHEME.decrypt(SECRET, row)).isEqualTo(slots);

    Ciphertext quiet = SCHEME.rescale(SCHEME.rescale(row));
    assertThat(SCHEME.noise(SECRET, quiet)).isLessThan(256.0 * (double) T);
    Ciphertext square = SCHEME.multiply(quiet, quiet, SECRET.newRelinearizationKey());
    long dropped = SCHEME.inverse(SCHEME.times(KEY.context().prime(5), KEY.context().prime(4)));
    long[] squares = expected(i -> BigInteger.valueOf(SCHEME.times(slots[i], dropped)).pow(2));
    assertThat(SCHEME.decrypt(SECRET, square)).isEqualTo(squares);

    long[] released = SCHEME.decrypt(SECRET, SCHEME.keepOnlyTotal(square, KEY));
    assertThat(Arrays.stream(released).sum() % T).isEqualTo(Arrays.stream(squares).sum() % T);
    assertThat(IntStream.range(0, 16_384).filter(i -> released[i] == squares[i])).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("io.authcsher.he.LoopsTest#engines")
  void residualsAreExactAndRangeSumsSmall(Engine engine) {
    byte[] pair = pair(engine);
    Fold fold = new Fold(KEY, 6, engine, T, 1);
    fold.add(pair, 0, new int[] {-7});
    fold.add(pair, WIRE, new double[][] {signs});
    fold.addOffsets(0, offsets);
    fold.addOffsets(0, offsets);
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
    assertThatThrownBy(() -> new Encryptor(KEY, 6, Engine.fastest(), 65_537))
        .hasMessageContaining("49 bits");
    assertThatThrownBy(
            () ->
                new Encryptor(KEY, 6, Engine.fastest(), T)
                    .encrypt(new double[8192], new byte[WIRE], 0))
        .hasMessageContaining("each slot");
    rests[5] = Double.NaN;
    assertThatThrownBy(() -> pair(Engine.fastest()))
        .hasMessageContaining("smaller than the modulus");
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
    Ciphertext flooded = SCHEME.encryptFlooded(KEY, 2, new double[16_384]);
    double[] phase = flooded.callWith(SECRET, Jni::coefficients);
    int[] quarters = new int[4];
    Arrays.stream(phase)
        .mapToLong(coefficient -> Math.round(coefficient * flooded.scale()))
        .forEach(integer -> quarters[(int) (integer >> 30) & 3]++);

    assertThat(Arrays.stream(quarters)).allMatch(count -> Math.abs(count - 4096) < 500);
  }

  @Test
  void productsOfResiduesAreExactAtTheEdges() {
    long[] edges = {0, 1, -1, 2, T - 1, 1 - T, T, T / 2, T / 2 + 1, 2 * T + 1, -2 * T - 1};
    long[] factors =
        LongStream.concat(Arrays.stream(edges), random.longs(300, -2 * T, 2 * T)).toArray();
    for (long a : factors) {
      for (long b : factors) {
        assertThat(SCHEME.times(a, b)).isEqualTo(SCHEME.reduce(product((double) a, (double) b)));
      }
    }
  }
}
