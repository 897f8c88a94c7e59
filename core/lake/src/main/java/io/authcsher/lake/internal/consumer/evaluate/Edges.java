package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.consumer.retrieve.Masks;
import io.authcsher.lake.internal.shares.Sharing;
import java.util.List;

/**
 * The consumer's side of comparing one digit of a row. With the range M, the pad p and {@code
 * wrapped, edge = divmod(p + c, M)}, a digit x meets
 *
 * <pre>[x &lt; c] = [rest &lt; edge] - carry + wrapped
 * [x = c] = [rest = edge]</pre>
 *
 * For two digits, the same holds with the differences of their rests, pads and carries, and with
 * the keeper's borrow added. An edge is as uniform as its pad, and never leaves the consumer.
 */
final class Edges {
  private static final int COUPLE = 0b11;

  private final List<Masks> masks;
  private final long[] edges;
  private final long[] wrapped;

  /** Takes the masks of the digit, and then those of the digit that is subtracted from it. */
  Edges(List<Masks> masks, long[] thresholds) {
    this.masks = masks;
    this.edges = new long[thresholds.length];
    this.wrapped = new long[thresholds.length];
    for (int slot = 0; slot < edges.length; slot++) {
      long sum = thresholds[slot];
      for (int side = 0; side < masks.size(); side++) {
        sum +=
            signOf(side) * Sharing.pad(masks.get(side).words()[slot], masks.get(side).bits()[slot]);
      }
      edges[slot] = Sharing.rest(sum, bits(slot));
      wrapped[slot] = sum >> bits(slot);
    }
  }

  int slots() {
    return edges.length;
  }

  /** Returns 1 if a couple with that value is below the edge's, or equals it, and else 0. */
  int outcome(int slot, int shift, int value, boolean equal) {
    // A file with a narrower digit has fewer bits that count.
    long own = value & (((1L << bits(slot)) - 1) >> shift);
    long edge = (edges[slot] >> shift) & COUPLE;
    return (equal ? own == edge : own < edge) ? 1 : 0;
  }

  /** Returns the wrap, less the parts of the carries that the consumer holds. */
  long correction(int slot) {
    long correction = wrapped[slot];
    for (int side = 0; side < masks.size(); side++) {
      correction -= signOf(side) * Sharing.flip(masks.get(side).words()[slot]);
    }
    return correction;
  }

  /** Returns the weight of a carry that the keeper sent, which comes times its digit's range. */
  long carryWeight(int side, int slot, IntegerScheme prime) {
    Masks own = masks.get(side);
    // The prime is 1 modulo 2^16, so this is the inverse of the range.
    long inverse = 1;
    for (int left = own.bits()[slot]; left > 0; left -= 16) {
      inverse = prime.times(inverse, -((prime.modulus() - 1) >> Math.min(16, left)));
    }
    return prime.times(inverse, -signOf(side) * (long) own.sign(slot));
  }

  private int bits(int slot) {
    return masks.get(0).bits()[slot];
  }

  private static int signOf(int side) {
    return side == 0 ? 1 : -1;
  }
}
