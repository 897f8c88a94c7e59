package io.authcsher.he;

import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Holds a relinearisation key, which is the square of the secret encrypted at each digit's weight.
 */
public final class BfvProductKey {
  static final int DIGITS = 3;
  static final int DIGIT_BITS = 17;

  private static final int ROW_WORDS = 2 * Bfv.SIZE;

  final long[] words;

  private BfvProductKey(long[] words) {
    this.words = words;
  }

  static BfvProductKey ofRows(IntFunction<Bfv> rows) {
    long[] words = new long[DIGITS * ROW_WORDS];
    for (int digit = 0; digit < DIGITS; digit++) {
      System.arraycopy(rows.apply(digit).words, 0, words, digit * ROW_WORDS, ROW_WORDS);
    }
    return new BfvProductKey(words);
  }

  /** Throws a {@link MalformedDataException} unless it has the right size and range. */
  public static BfvProductKey fromBytes(byte[] bytes) {
    return new BfvProductKey(Residues.unpack(bytes, DIGITS * ROW_WORDS));
  }

  public byte[] toBytes() {
    return Jni.packResidues(words);
  }

  /** Returns a key that works alike and cannot be linked to this one. */
  public BfvProductKey refreshed(Bfv publicKey, Keystream random) {
    return ofRows(
        digit ->
            new Bfv(Arrays.copyOfRange(words, digit * ROW_WORDS, (digit + 1) * ROW_WORDS))
                .refreshed(publicKey, random));
  }
}
