package io.authcsher.lake;

import org.jspecify.annotations.Nullable;

/** Some records of a table, as a consumer sees them. */
public abstract class Block {
  /** Programs get instances from the library, and do not extend this class. */
  protected Block() {}

  /** Returns a protected column. */
  public abstract Encrypted encrypted(String column);

  /**
   * Returns one value for a partition column or one that was grouped by, and a list for any other.
   */
  public abstract @Nullable Object clear(String column);
}
