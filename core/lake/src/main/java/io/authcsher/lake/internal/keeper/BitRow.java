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
  public long[] integers(boolean second, long modulus, long[] slots) {
    int ciphertext = 2 * pair + (second ? 1 : 0);
    long wanted = bits.wantedBy(ciphertext);
    for (int slot = 0; slot < numbers.length; slot++) {
      slots[slot] = DigitBits.valueOf(wanted, numbers[slot]);
    }
    Arrays.fill(slots, wanted == 0 ? 0 : numbers.length, slots.length, 0);
    return slots;
  }
}
