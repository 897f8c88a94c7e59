package io.authcsher.lake.internal.keeper;

import io.authcsher.lake.internal.protocol.wire.Span;
import io.authcsher.lake.internal.scheme.shares.Sharing;
import java.util.Arrays;

/**
 * The shares that one pair of ciphertexts carries. Slots past the last, or of 0 bits, are unused.
 */
record ShareRow(long[] shares, byte[] bits) implements PairSlots {
  ShareRow(int lanes) {
    this(new long[lanes], new byte[lanes]);
  }

  long rest(int slot) {
    return Sharing.rest(shares[slot], bits[slot]);
  }

  void put(Span span, int row, long[] stored) {
    int used = Math.min(span.lanes(), stored.length - span.firstLane());
    if (used > 0) {
      System.arraycopy(stored, span.firstLane(), shares, span.firstSlot(), used);
      Arrays.fill(bits, span.firstSlot(), span.firstSlot() + used, (byte) span.bits(row));
    }
  }

  /** BGV takes the integers as they are in the value. Only a tag can exceed the modulus. */
  @Override
  public long[] integers(boolean carries, long modulus, long[] slots) {
    Arrays.fill(slots, shares.length, slots.length, 0);
    for (int slot = 0; slot < shares.length; slot++) {
      long rest = rest(slot);
      long half = carries ? shares[slot] - rest : rest;
      slots[slot] = half < modulus ? half : half % modulus;
    }
    return slots;
  }

  /** CKKS takes centred fractions of the range. */
  double[] fractions(boolean carries, double[] slots) {
    Arrays.fill(slots, shares.length, slots.length, -0.5);
    if (carries) {
      for (int slot = 0; slot < shares.length; slot++) {
        slots[slot] = (double) Sharing.carry(shares[slot], bits[slot]) - 0.5;
      }
    } else {
      for (int slot = 0; slot < shares.length; slot++) {
        slots[slot] = Sharing.fraction(shares[slot], bits[slot]) - 0.5;
      }
    }
    return slots;
  }
}
