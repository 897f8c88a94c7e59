package io.authcsher.lake.internal.keeper;

import io.authcsher.lake.internal.protocol.wire.DigitBits;
import java.util.Arrays;

/**
 * One of the pairs that carry a row's bits.
 *
 * @param numbers each slot's rest, or difference of two rests
 */
record BitRow(DigitBits bits, int pair, long[] numbers) implements PairSlots {
  @Override
  public double[] half(boolean second, long modulus, double[] slots) {
    int ciphertext = 2 * pair + (second ? 1 : 0);
    Arrays.setAll(
        slots,
        slot -> slot < numbers.length ? (double) bits.valueOf(ciphertext, numbers[slot]) : 0);
    return slots;
  }
}
