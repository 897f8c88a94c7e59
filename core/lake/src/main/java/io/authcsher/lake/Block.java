package io.authcsher.lake;

import org.jspecify.annotations.Nullable;

/** Some records of a table, as a consumer sees them. */
public interface Block {
  /** Returns a protected column. */
  Encrypted encrypted(String column);

  /**
   * Returns one value for a partition column or one that was grouped by, and a list for any other.
   */
  @Nullable Object clear(String column);
}
