package io.authcsher.he;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LoopsTest {
  static final SecretKey SECRET = SecretKey.generate(Context.of(14, 6));
  static final PublicKey KEY = SECRET.newPublicKey();
  static final int LIMBS = 5;
  static final int WIRE = KEY.context().wireBytes(LIMBS);

  final Random random = new Random(1);
  final double[] rests = slots(i -> random.nextDouble() - 0.5);
  final double[] carries = slots(i -> random.nextInt(2) - 0.5);
  final double[] offsets = slots(i -> random.nextDouble());
  final double[] signs = slots(i -> 2 * random.nextInt(2) - 1);

  static List<Engine> engines() {
    return Engine.supported();
  }

  static Stream<Arguments> keeperAndConsumerEngines() {
    return engines().stream().flatMap(a -> engines().stream().map(b -> Arguments.of(a, b)));
  }

  static double[] slots(IntToDoubleFunction value) {
    return IntStream.range(0, 8192).mapToDouble(value).toArray();
  }

  byte[] encryptPair(Engine engine) {
    byte[] pair = new byte[2 * WIRE];
    try (Encryptor encryptor = new Encryptor(KEY, LIMBS, engine)) {
      encryptor.encrypt(rests, pair, 0);
      encryptor.encrypt(carries, pair, WIRE);
    }
    return pair;
  }

  @ParameterizedTest
  @MethodSource("keeperAndConsumerEngines")
  void eachEngineReconstructsWhatEachEncrypted(Engine keeper, Engine consumer) {
    byte[] pair = encryptPair(keeper);
    double[] filtered = slots(i -> i % 3 * signs[i] / 2);
    try (Reconstruction sum = new Reconstruction(KEY, LIMBS, consumer)) {
      sum.add(pair, signs, 1, offsets);
      sum.add(pair, filtered, 0.3, new double[8192]);
      double[] expected =
          slots(i -> (rests[i] + signs[i] * carries[i]) * (1 + i % 3 * 0.15) + offsets[i]);
      assertThat(SECRET.decrypt(sum.finish())).containsExactly(expected, within(0x1p-31));
      assertThat(SECRET.decrypt(sum.finish())).containsExactly(new double[8192], within(0x1p-31));
    }
  }

  @ParameterizedTest
  @MethodSource("keeperAndConsumerEngines")
  void eachEngineFoldsWhatEachEncrypted(Engine keeper, Engine consumer) {
    byte[] pair = encryptPair(keeper);
    try (Fold fold = new Fold(KEY, LIMBS, consumer, 2)) {
      fold.add(pair, 0, new int[] {5, -7});
      fold.add(pair, WIRE, new double[][] {null, signs});
      fold.addOffsets(0, offsets);
      List<double[]> phases =
          fold.finish().stream().map(sum -> SECRET.phase(Ciphertext.read(KEY, sum))).toList();
      assertThat(slots(i -> phases.get(5)[2 * i]))
          .containsExactly(slots(i -> 5 * rests[i] + offsets[i]), within(0x1p-44));
      assertThat(slots(i -> phases.get(6)[2 * i]))
          .containsExactly(slots(i -> signs[i] * carries[i] - 7 * rests[i]), within(0x1p-44));
      for (double[] range : phases.subList(0, 5)) {
        for (int i = 0; i < 8192; i++) {
          double rest = Math.abs(rests[i]);
          assertThat(Math.hypot(range[2 * i], range[2 * i + 1]))
              .isBetween(0.5 - rest - 1e-9, 0.5 + rest + 1e-9);
        }
      }
      assertThat(phases.stream().limit(5).map(range -> Math.round(1e6 * range[0])).distinct())
          .hasSizeGreaterThan(1);
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void outputIsAnOrdinaryOpenFheCiphertextAndNeverRepeats(Engine engine) {
    byte[] pair = encryptPair(engine);
    assertThat(encryptPair(engine)).isNotEqualTo(pair);
    try (Reconstruction row = new Reconstruction(KEY, LIMBS, engine)) {
      row.add(pair, signs, 1, offsets);
      Ciphertext first = row.finish();
      row.add(pair, signs, 1, offsets);
      assertThat(row.finish().toBytes()).isNotEqualTo(first.toBytes());

      Ciphertext product =
          first.multiply(KEY.encrypt(slots(i -> 3)), SECRET.newRelinearizationKey());
      assertThat(SECRET.decrypt(product))
          .containsExactly(
              slots(i -> 3 * (rests[i] + signs[i] * carries[i] + offsets[i])), within(1e-7));
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void aWordOutOfRangeStopsTheLoopForGood(Engine engine) {
    byte[] pair = encryptPair(engine);
    Arrays.fill(pair, WIRE - 64, WIRE, (byte) 0xff);
    try (Fold fold = new Fold(KEY, LIMBS, engine, 1);
        Reconstruction row = new Reconstruction(KEY, LIMBS, engine)) {
      assertThatThrownBy(
              () -> {
                fold.add(pair, 0, new int[] {1});
                fold.finish();
              })
          .isInstanceOf(MalformedDataException.class);
      assertThatThrownBy(fold::finish).isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(() -> row.add(pair, signs, 1, offsets))
          .isInstanceOf(MalformedDataException.class);
      assertThatThrownBy(row::finish).isInstanceOf(IllegalStateException.class);
    }
  }

  @ParameterizedTest
  @MethodSource("engines")
  void misuseThrows(Engine engine) {
    byte[] pair = encryptPair(engine);
    List<Runnable> misuses =
        List.of(
            () -> new Encryptor(KEY, 7, engine).close(),
            () -> new Encryptor(KEY, -1, engine).close(),
            () -> new Encryptor(KEY, LIMBS, engine).encrypt(new double[5], pair, 0),
            () -> new Encryptor(KEY, LIMBS, engine).encrypt(rests, pair, WIRE + 1),
            () -> new Encryptor(KEY, LIMBS, engine).encrypt(rests, pair, -1),
            () -> new Encryptor(KEY, LIMBS, engine).encrypt(slots(i -> Double.NaN), pair, 0),
            () -> new Fold(KEY, LIMBS, engine, 9).close(),
            () -> new Fold(KEY, LIMBS, engine, 1).add(pair, 0, new int[2]),
            () -> new Fold(KEY, LIMBS, engine, 1).add(pair, 0, new int[] {1 << 25}),
            () -> new Fold(KEY, LIMBS, engine, 1).add(pair, 0, new double[][] {signs, signs}),
            () -> new Fold(KEY, LIMBS, engine, 1).add(null, 0, new int[1]),
            () -> new Fold(KEY, LIMBS, engine, 1).addOffsets(1, offsets),
            () -> new Reconstruction(KEY, 2, engine).close(),
            () -> new Reconstruction(KEY, LIMBS, engine).add(pair, slots(i -> 2), 1, offsets),
            () -> new Reconstruction(KEY, LIMBS, engine).add(pair, signs, Double.NaN, offsets),
            () -> new Reconstruction(KEY, LIMBS, engine).add(new byte[WIRE], signs, 1, offsets));
    assertThat(misuses)
        .allSatisfy(
            misuse -> assertThatThrownBy(misuse::run).isInstanceOf(IllegalArgumentException.class));
  }
}
