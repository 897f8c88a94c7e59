package io.authcsher.lake.internal.scheme.shares;

/** The size and number of hash keys. */
public enum TagScheme {
  /** All lanes of a stripe share one set of keys. */
  BATCHED(16, 7),
  /** Each record has its own set of keys. */
  UNBATCHED(19, 4);

  private final int keyBits;
  private final int repetitions;

  TagScheme(int keyBits, int repetitions) {
    this.keyBits = keyBits;
    this.repetitions = repetitions;
  }

  public static TagScheme forDepth(int depth) {
    return depth == 1 ? UNBATCHED : BATCHED;
  }

  public int keyBits() {
    return keyBits;
  }

  public int repetitions() {
    return repetitions;
  }

  /** Returns how many bits wider than a digit the hash of a lane can be. */
  public int gainBits(int depth) {
    return keyBits + 1 + (Integer.SIZE - Integer.numberOfLeadingZeros(depth - 1));
  }
}
