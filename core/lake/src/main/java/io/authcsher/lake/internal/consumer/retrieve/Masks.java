package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.lake.internal.scheme.shares.Sharing;

/**
 * Each slot's mask, and the size of the number that it masks. An unused slot has pad 0, flip 0 and
 * no bits.
 */
public record Masks(long[] words, byte[] bits) {
  public Masks(int slots) {
    this(new long[slots], new byte[slots]);
  }

  public int slots() {
    return words.length;
  }

  public double sign(int slot) {
    return Sharing.sign(words[slot]);
  }

  /** Returns a number times the slot's sign. */
  public long signed(int slot, long number) {
    return number * (1 - 2 * Sharing.flip(words[slot]));
  }

  /** Returns the pad, as a fraction of its range. */
  public double fraction(int slot) {
    return Sharing.fraction(words[slot], bits[slot]);
  }

  /** Returns what turns {@code rest + sign * range * carry} into the number. */
  public long unmasking(int slot) {
    return (Sharing.flip(words[slot]) << bits[slot]) - Sharing.pad(words[slot], bits[slot]);
  }
}
