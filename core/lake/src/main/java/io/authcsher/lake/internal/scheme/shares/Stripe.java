package io.authcsher.lake.internal.scheme.shares;

/** The shape of a run of records. Record i is in row i / lanes, and tag rows follow the others. */
public record Stripe(int index, int firstRecord, int records, int depth, int lanes) {
  public static final int MAX_DEPTH = 128;
  public static final int MAX_LANES = 32768;

  public TagScheme tags() {
    return TagScheme.forDepth(depth);
  }

  public int gainBits() {
    return tags().gainBits(depth);
  }

  public int rows() {
    return depth + tags().repetitions();
  }

  /** Returns the number of lanes of a row that hold something. */
  public int width(int row) {
    return row < depth ? Math.max(0, Math.min(lanes, records - row * lanes)) : lanes;
  }

  /** Returns the size of the numbers that a row shares. */
  public int bits(int row, int digitBits) {
    return row < depth ? digitBits : digitBits + gainBits();
  }
}
