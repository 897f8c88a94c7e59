package io.authcsher.lake.internal.scheme.shares;

/**
 * Two-party sharing of a number below 2^bits. A mask is a random word: its low bits are the pad and
 * its top bit is the flip. A share is the rest, with the carry in the bit above it.
 */
public final class Sharing {
  private Sharing() {}

  public static long share(long value, long mask, int bits) {
    return (value + pad(mask, bits)) ^ (flip(mask) << bits);
  }

  public static long recover(long share, long mask, int bits) {
    return (share ^ (flip(mask) << bits)) - pad(mask, bits);
  }

  public static long rest(long share, int bits) {
    return share & ((1L << bits) - 1);
  }

  public static long carry(long share, int bits) {
    return share >>> bits;
  }

  public static long pad(long mask, int bits) {
    return mask & ((1L << bits) - 1);
  }

  public static long flip(long mask) {
    return mask >>> (Long.SIZE - 1);
  }

  /** Returns a share's rest, or a mask's pad, as a fraction of 2^bits. */
  public static double fraction(long word, int bits) {
    return (double) pad(word, bits)
        * Double.longBitsToDouble((long) (Double.MAX_EXPONENT - bits) << 52);
  }

  /** Returns what the centred carry is multiplied by in the value. */
  public static double sign(long mask) {
    return (double) (1 - 2 * flip(mask));
  }
}
