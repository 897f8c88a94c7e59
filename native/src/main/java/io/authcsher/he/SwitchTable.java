package io.authcsher.he;

import java.nio.ByteBuffer;

/**
 * Moves samples from a long secret to the gates' short one, modulo 2^15. Words are doubled, so that
 * a short's overflow reduces them.
 */
final class SwitchTable {
  private static final int DIGITS = 3;
  private static final int DIGIT_BITS = 5;
  private static final int MULTIPLES = 1 << (DIGIT_BITS - 1); // Digits have a sign.
  private static final int WORDS = GateKey.SHORT_SECRET + 1;

  private final short[][] rows;

  /** Takes the next random halves from the stream, and the next bodies from the buffer. */
  SwitchTable(int secretSize, Keystream randomHalves, ByteBuffer bodies) {
    rows = new short[rowsFor(secretSize)][];
    for (int row = 0; row < rows.length; row++) {
      rows[row] = nextRandomHalf(randomHalves);
      rows[row][WORDS - 1] = bodies.getShort();
    }
  }

  static int rowsFor(int secretSize) {
    return secretSize * DIGITS * MULTIPLES;
  }

  static void writeBodies(
      long[] from, long[] to, Keystream randomHalves, Keystream random, ByteBuffer bodies) {
    long[] noise = Residues.noise(random, rowsFor(from.length));
    for (int row = 0; row < noise.length; row++) {
      long weight = (row % MULTIPLES + 1L) << (row / MULTIPLES % DIGITS * DIGIT_BITS);
      long body = 2 * (noise[row] + weight * from[row / MULTIPLES / DIGITS]);
      short[] randomHalf = nextRandomHalf(randomHalves);
      for (int i = 0; i < to.length; i++) {
        body -= randomHalf[i] * to[i];
      }
      bodies.putShort((short) body);
    }
  }

  /** Adds the switched sample to a sum, which is a random half and then a body. */
  void addTo(short[] sum, Sample sample) {
    int size = sample.words.length - 1;
    sum[WORDS - 1] += (short) (2 * Sample.nearestStep(sample.words[size], DIGITS * DIGIT_BITS));
    for (int i = 0; i < size; i++) {
      int rest = Sample.nearestStep(sample.words[i], DIGITS * DIGIT_BITS);
      for (int place = 0; place < DIGITS; place++) {
        int digit = ((rest + MULTIPLES) & (2 * MULTIPLES - 1)) - MULTIPLES;
        rest = (rest - digit) >> DIGIT_BITS;
        if (digit != 0) {
          int row = (i * DIGITS + place) * MULTIPLES + Math.abs(digit) - 1;
          addRow(sum, rows[row], (short) Integer.signum(digit));
        }
      }
    }
  }

  private static void addRow(short[] sum, short[] row, short sign) {
    for (int i = 0; i < WORDS; i++) {
      sum[i] = (short) (sum[i] + sign * row[i]);
    }
  }

  private static short[] nextRandomHalf(Keystream randomHalves) {
    short[] randomHalf = new short[WORDS];
    ByteBuffer.wrap(randomHalves.fill(new byte[Short.BYTES * WORDS]))
        .asShortBuffer()
        .get(randomHalf);
    for (int i = 0; i < WORDS; i++) {
      randomHalf[i] &= (short) ~1;
    }
    return randomHalf;
  }
}
