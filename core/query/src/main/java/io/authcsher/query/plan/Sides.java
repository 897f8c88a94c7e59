package io.authcsher.query.plan;

/**
 * Numbers the protected columns of a fragment. Each table that the fragment reads is a side, and a
 * table that is joined with itself is two. On side 0, a column keeps the id that it has in its
 * table.
 */
public final class Sides {
  /** A task keeps a request open and a seal in memory for each side. */
  public static final int MAX = 8;

  private static final int COLUMN_BITS = 20;

  private Sides() {}

  public static int column(int side, int idInTable) {
    return side << COLUMN_BITS | idInTable;
  }

  public static int sideOf(int column) {
    return column >> COLUMN_BITS;
  }

  public static int idInTable(int column) {
    return column & ((1 << COLUMN_BITS) - 1);
  }
}
