package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.consumer.retrieve.Masks;
import io.authcsher.lake.internal.scheme.shares.Sharing;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The consumer's side of comparing one digit of a row. With the range M, the pad p and {@code
 * wrapped, edge = divmod(p + c, M)}, a digit x meets
 *
 * <pre>[x &lt; c] = [rest &lt; edge] - carry + wrapped
 * [x = c] = [rest = edge]</pre>
 *
 * For two digits, the same holds with the differences of their rests, pads and carries, and with
 * the keeper's borrow added. An edge is as uniform as its pad, and never leaves the consumer.
 *
 * <p>If one of the two is narrower, M is the range of the wider. The narrower one's carry is then
 * no multiple of M, so it is assumed to be 0 or 1 and goes into the edge.
 */
final class Edges {
  private static final int COUPLE = 0b11;

  private final List<Masks> masks;
  private final long[] edges;
  private final long[] wrapped;

  /** Takes the masks of the digit, and then those of the digit that is subtracted from it. */
  Edges(List<Masks> masks, long[] thresholds, int assumedCarry) {
    this.masks = masks;
    this.edges = new long[thresholds.length];
    this.wrapped = new long[thresholds.length];
    for (int slot = 0; slot < edges.length; slot++) {
      long sum = thresholds[slot];
      for (int side = 0; side < masks.size(); side++) {
        int bits = masks.get(side).bits()[slot];
        long carried = isNarrower(side, slot) ? (long) assumedCarry << bits : 0;
        sum += signOf(side) * (Sharing.pad(masks.get(side).words()[slot], bits) - carried);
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
      correction -= isNarrower(side, slot) ? 0 : signOf(side) * flip(side, slot);
    }
    return correction;
  }

  /** Returns the weight in the comparison of a carry that the keeper sent. */
  long carryWeight(int side, int slot, IntegerScheme prime) {
    return isNarrower(side, slot) ? 0 : -signOf(side) * unmasking(side, slot, prime);
  }

  /** Returns the consumer's part of the narrower digit's carry, or zero if neither is narrower. */
  long narrowerFlip(int slot) {
    return IntStream.range(0, masks.size())
        .filter(side -> isNarrower(side, slot))
        .mapToLong(side -> flip(side, slot))
        .sum();
  }

  /** Returns the weight in the narrower digit's carry of a carry that the keeper sent. */
  long narrowerWeight(int side, int slot, IntegerScheme prime) {
    return isNarrower(side, slot) ? unmasking(side, slot, prime) : 0;
  }

  /** The keeper's part of a carry comes times its digit's range, and with a sign. */
  private long unmasking(int side, int slot, IntegerScheme prime) {
    Masks own = masks.get(side);
    // The prime is 1 modulo 2^16, so this is the inverse of the range.
    long inverse = 1;
    for (int left = own.bits()[slot]; left > 0; left -= 16) {
      inverse = prime.times(inverse, -((prime.modulus() - 1) >> Math.min(16, left)));
    }
    return prime.times(inverse, (long) own.sign(slot));
  }

  private long flip(int side, int slot) {
    return Sharing.flip(masks.get(side).words()[slot]);
  }

  private boolean isNarrower(int side, int slot) {
    return masks.get(side).bits()[slot] < bits(slot);
  }

  private int bits(int slot) {
    return Math.max(masks.get(0).bits()[slot], masks.get(masks.size() - 1).bits()[slot]);
  }

  private static int signOf(int side) {
    return side == 0 ? 1 : -1;
  }
}
