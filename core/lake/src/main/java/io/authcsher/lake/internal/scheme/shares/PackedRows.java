package io.authcsher.lake.internal.scheme.shares;

import java.util.Arrays;

/**
 * The shares, or the masks, of one digit in many rows, for reading in any order. They are packed so
 * that hundreds of one-bit digits fit in memory. Each is a number and one bit above it.
 */
public final class PackedRows {
  /** A row takes this many bytes besides its numbers. */
  public static final int BYTES_PER_ROW = 40;

  private static final long[] ABSENT = {};

  private final long[][] words;
  private final byte[] bits;

  public PackedRows(int rows) {
    this.words = new long[rows][];
    this.bits = new byte[rows];
    Arrays.fill(words, ABSENT);
  }

  /** Threads may put different rows at once. */
  public void put(int row, long[] numbers, int numberBits) {
    int width = numberBits + 1;
    // The spare word lets every number be written and read as two words.
    long[] packed = new long[numbers.length * width / Long.SIZE + 2];
    for (int lane = 0, at = 0; lane < numbers.length; lane++, at += width) {
      packed[at >>> 6] |= numbers[lane] << at;
      packed[(at >>> 6) + 1] |= numbers[lane] >>> 1 >>> ~at;
    }
    words[row] = packed;
    bits[row] = (byte) numberBits;
  }

  /** Returns the size of the row's numbers, or 0 if its file does not have this digit. */
  public int bits(int row) {
    return bits[row];
  }

  public long get(int row, int lane) {
    long[] packed = words[row];
    int width = bits[row] + 1;
    int at = lane * width;
    return (packed[at >>> 6] >>> at | packed[(at >>> 6) + 1] << 1 << ~at) & ((1L << width) - 1);
  }
}
