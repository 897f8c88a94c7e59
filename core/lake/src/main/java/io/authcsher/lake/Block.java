package io.authcsher.lake;

import org.jspecify.annotations.Nullable;

/** Some records of a table, as a consumer sees them. */
public interface Block {
  /** A protected column. */
  Encrypted encrypted(String column);

  /** One value for a partition column or one that was grouped by, and a list for any other. */
  @Nullable Object clear(String column);
}
