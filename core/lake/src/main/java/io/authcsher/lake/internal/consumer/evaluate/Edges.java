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
  static final int CASES = 16;

  private static final int COUPLE = 0b11;

  private final List<Masks> masks;
  private final byte[] widths;
  private final long[] edges;
  private final long[] wrapped;

  /** Takes the masks of the digit, and then those of the digit that is subtracted from it. */
  Edges(List<Masks> masks, long[] thresholds, int assumedCarry) {
    this.masks = masks;
    this.edges = new long[thresholds.length];
    this.wrapped = new long[thresholds.length];
    this.widths = new byte[thresholds.length];
    byte[] first = masks.get(0).bits();
    byte[] last = masks.get(masks.size() - 1).bits();
    for (int slot = 0; slot < edges.length; slot++) {
      widths[slot] = (byte) Math.max(first[slot], last[slot]);
      long sum = thresholds[slot];
      for (int side = 0; side < masks.size(); side++) {
        int bits = masks.get(side).bits()[slot];
        long carried = isNarrower(side, slot) ? (long) assumedCarry << bits : 0;
        sum += signOf(side) * (Sharing.pad(masks.get(side).words()[slot], bits) - carried);
      }
      edges[slot] = Sharing.rest(sum, widths[slot]);
      wrapped[slot] = sum >> widths[slot];
    }
  }

  int slots() {
    return edges.length;
  }

  /**
   * Returns each slot's case for the couple above that many bits: the edge's two bits, and above
   * them the two that say which of the keeper's count. A file with a narrower digit has fewer.
   */
  byte[] casesAt(int shift) {
    byte[] cases = new byte[edges.length];
    for (int slot = 0; slot < cases.length; slot++) {
      long counted = (((1L << widths[slot]) - 1) >> shift) & COUPLE;
      cases[slot] = (byte) (counted << 2 | ((edges[slot] >> shift) & COUPLE));
    }
    return cases;
  }

  /** Returns 1 if a couple with that value is below the edge's, or equals it, and else 0. */
  static int outcome(int inCase, int value, boolean equal) {
    int own = value & (inCase >> 2);
    int edge = inCase & COUPLE;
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
    return masks.get(side).bits()[slot] < widths[slot];
  }

  private static int signOf(int side) {
    return side == 0 ? 1 : -1;
  }
}
