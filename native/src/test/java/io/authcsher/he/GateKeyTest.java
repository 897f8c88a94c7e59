package io.authcsher.he;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class GateKeyTest {
  static final Keystream RANDOM = new Keystream(new byte[32], 0);
  static final BfvSecret RECORDS = new BfvSecret(RANDOM);
  static final GateSecret SECRET = new GateSecret(RANDOM);
  static final byte[] BYTES = SECRET.newKey(RECORDS, RANDOM);
  static final GateKey KEY = new GateKey(BYTES);
  static final int QUARTER = 1 << 30;
  static final int SAMPLES = 300;

  @AfterAll
  static void close() {
    KEY.close();
  }

  /** Returns the standard deviation, in steps of the gate's circle. */
  static double deviation(IntFunction<Sample> outputs, int expected, int unitsPerStep) {
    double variance =
        IntStream.range(0, SAMPLES)
            .mapToObj(outputs)
            .mapToDouble(
                output -> (double) ((SECRET.decrypt(output, 31) << 1) - expected) / unitsPerStep)
            .map(error -> error * error)
            .average()
            .orElseThrow();

    return Math.sqrt(variance);
  }

  /** The margins of the pools' circuits, and the failure rates in the docs, rest on these. */
  @Test
  @Tag("heavy")
  void noiseIsWithinItsBudget() {
    Excerpt zeros =
        Bfv.plain(new int[0], 1).refreshed(RECORDS.publicKey(RANDOM), RANDOM).excerpt(0, SAMPLES);
    List<Sample> outputs =
        IntStream.range(0, SAMPLES)
            .mapToObj(i -> KEY.evaluate(step -> QUARTER, zeros.sample(i).plus(QUARTER)))
            .toList();
    // This function magnifies where the input landed eightfold.
    IntUnaryOperator magnified = step -> (step - GateKey.STEPS / 4) << 24;

    assertThat(deviation(outputs::get, QUARTER, 1 << 21)).isBetween(5.5, 7.5);
    assertThat(deviation(i -> KEY.evaluate(magnified, zeros.sample(i).plus(QUARTER)), 0, 1 << 24))
        .isBetween(14.5, 18.0);
    assertThat(deviation(i -> KEY.evaluate(magnified, outputs.get(i)), 0, 1 << 24))
        .isBetween(12.0, 15.5);
  }

  @Test
  void aForeignInputGivesAWellFormedRandomOutput() {
    Excerpt foreign = new BfvSecret(RANDOM).publicKey(RANDOM).excerpt(0, 100);

    List<Integer> eighths =
        IntStream.range(0, 100)
            .mapToObj(i -> SECRET.decrypt(KEY.evaluate(step -> QUARTER, foreign.sample(i)), 3))
            .toList();

    assertThat(eighths).containsOnly(2, 6);
    assertThat(Collections.frequency(eighths, 2)).isBetween(30, 70);
  }

  @Test
  void rowsOfAGadgetDoNotShareARandomHalf() {
    IntBuffer bodies = ByteBuffer.wrap(BYTES).position(GateKey.SEED_BYTES).asIntBuffer();

    // With one random half, two bodies would differ by little more than their noise.
    assertThat(
            IntStream.range(0, GateKey.RING)
                .filter(
                    i ->
                        Math.abs(bodies.get(GateKey.RING + i) - bodies.get(3 * GateKey.RING + i))
                            < 1000)
                .count())
        .isLessThan(5);
  }
}
