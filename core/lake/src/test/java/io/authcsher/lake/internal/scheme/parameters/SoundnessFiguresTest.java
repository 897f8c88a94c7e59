package io.authcsher.lake.internal.scheme.parameters;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Context;
import io.authcsher.he.Encryptor;
import io.authcsher.he.Engine;
import io.authcsher.he.Fold;
import io.authcsher.he.Loop;
import io.authcsher.he.PublicKey;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.ExactEncoding;
import io.authcsher.lake.WireCiphertext;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures, on the real loops, each figure that the planner's chances rest on. */
class SoundnessFiguresTest {
  private static final int LIMBS = Planner.limbsFor(0);
  private static final int WEIGHT = 1 << 24;

  final Random random = new Random(1);
  SecretKey secret;
  PublicKey key;
  int slots;

  void useRing(int ringBits) {
    secret = SecretKey.generate(Context.of(ringBits, LIMBS));
    key = secret.newPublicKey();
    slots = key.context().slots();
  }

  @AfterEach
  void freeKeys() {
    key.close();
    secret.close();
  }

  @Test
  void theFiguresHoldOnTheSmallestRing() {
    useRing(14);
    assertWeightsArePrecise();
    assertHonestErrorsFitTheModel(List.of(slots / 3, slots), List.of(Engine.fastest()));
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {14, 15, 16})
  void theFiguresHoldOnEveryRing(int ringBits) {
    useRing(ringBits);
    assertWeightsArePrecise();
    assertHonestErrorsFitTheModel(
        List.of(700, slots / 4, slots / 3, slots - 1), List.of(Engine.fastest(), Engine.PORTABLE));
  }

  @Test
  void aSlotOfTwiceTheBoundPassesOneRangeSumInSix() {
    useRing(14);
    // The best that a keeper can do is to put the slot on the rim of what another one leaves free.
    double[] large = new double[slots];
    double[] opposite = new double[slots];
    large[7] = 2;
    opposite[7] = Math.sqrt(3);
    int passed = 0;
    try (Encryptor encryptor = new Encryptor(key, LIMBS, Engine.fastest());
        Fold fold = new Fold(key, LIMBS, Engine.fastest(), 1)) {
      List<byte[]> wires = List.of(encrypted(encryptor, large), encrypted(encryptor, opposite));
      for (int seal = 0; seal < 60; seal++) {
        wires.forEach(wire -> fold.add(wire, 0, new int[1]));
        passed +=
            (int)
                fold.finish().stream()
                    .limit(Fold.RANGE_SUMS)
                    .filter(sum -> largest(sizes(sum)) <= 1)
                    .count();
      }
    }
    // The mean is 50 of 300, and a count outside this range has a chance below 10^-8.
    assertThat(passed).isBetween(15, 95);
  }

  /** Multiplies a constant by encoded weights, and subtracts the exact product. */
  private void assertWeightsArePrecise() {
    WireCiphertext constant = noiseless(BigInteger.ONE.shiftLeft(Loop.SEND_BITS));
    for (int lanes : List.of(slots / 3, slots)) {
      double[] signs =
          IntStream.range(0, slots)
              .mapToDouble(slot -> slot < lanes && random.nextBoolean() ? WEIGHT : -WEIGHT)
              .toArray();
      assertWeightsArePrecise(constant, signs);
    }
    assertWeightsArePrecise(constant, random.ints(slots, 0, WEIGHT).asDoubleStream().toArray());
  }

  private void assertWeightsArePrecise(WireCiphertext constant, double[] weights) {
    WireCiphertext exact = noiseless(ExactEncoding.of(weights, Loop.SEND_BITS));
    for (Engine engine : Engine.supported()) {
      try (Fold fold = new Fold(key, LIMBS, engine, 1)) {
        fold.add(constant.bytes(), 0, new double[][] {weights});
        fold.add(exact.bytes(), 0, new int[] {-1});
        double error = largest(residualOf(fold)) / WEIGHT;
        assertThat(error).as("%s", engine).isLessThan(Forgery.WEIGHT_ERROR / 3);
      }
    }
  }

  private void assertHonestErrorsFitTheModel(List<Integer> laneCounts, List<Engine> engines) {
    int rows = 64;
    double deviation =
        Math.hypot(
            HonestRejection.ENCODING_DEVIATION, HonestRejection.encryptionDeviation(2 * slots));
    for (Engine engine : engines) {
      try (Encryptor encryptor = new Encryptor(key, LIMBS, engine);
          Fold fold = new Fold(key, LIMBS, Engine.fastest(), 1)) {
        for (int lanes : laneCounts) {
          // A carry has two values, and a rest has many.
          for (int values : List.of(2, WEIGHT)) {
            double[] one = errorsOf(encryptor, fold, lanes, values, 1);
            double[] many = errorsOf(encryptor, fold, lanes, values, rows);
            double rms = Math.sqrt(Arrays.stream(one).map(size -> size * size).sum() / slots);
            assertThat(rms).as("%s, %s lanes", engine, lanes).isLessThan(deviation);
            assertThat(largest(many) / rows)
                .as("%s, %s lanes", engine, lanes)
                .isLessThan(HonestRejection.ENCODING_BIAS);
          }
        }
      }
    }
  }

  /** Returns the size of each slot's error in a sum of rows as a keeper serves them. */
  private double[] errorsOf(Encryptor encryptor, Fold fold, int lanes, int values, int rows) {
    for (int row = 0; row < rows; row++) {
      double[] shares = new double[slots];
      Arrays.setAll(
          shares,
          slot -> (slot < lanes ? random.nextInt(values) / (values == 2 ? 1.0 : values) : 0) - 0.5);
      fold.add(encrypted(encryptor, shares), 0, new int[] {1});
      fold.addOffsets(0, Arrays.stream(shares).map(share -> -share).toArray());
    }
    return residualOf(fold);
  }

  private byte[] encrypted(Encryptor encryptor, double[] values) {
    byte[] wire = new byte[key.context().wireBytes(LIMBS)];
    encryptor.encrypt(values, wire, 0);
    return wire;
  }

  private WireCiphertext noiseless(BigInteger... coefficients) {
    WireCiphertext wire =
        new WireCiphertext(key, LIMBS, 0, new byte[key.context().wireBytes(LIMBS)]);
    for (int limb = 0; limb < LIMBS; limb++) {
      for (int i = 0; i < coefficients.length; i++) {
        wire.set(0, limb, i, coefficients[i].mod(BigInteger.valueOf(wire.prime(limb))).longValue());
      }
    }
    return wire;
  }

  private double[] residualOf(Fold fold) {
    return sizes(fold.finish().get(Fold.RANGE_SUMS));
  }

  private double[] sizes(byte[] sum) {
    try (Ciphertext ciphertext = Ciphertext.read(secret, sum)) {
      double[] phase = secret.phase(ciphertext);
      return IntStream.range(0, slots)
          .mapToDouble(slot -> Math.hypot(phase[2 * slot], phase[2 * slot + 1]))
          .toArray();
    }
  }

  private static double largest(double[] sizes) {
    return Arrays.stream(sizes).max().orElseThrow();
  }
}
