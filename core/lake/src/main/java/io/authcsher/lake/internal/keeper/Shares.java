package io.authcsher.lake.internal.keeper;

/** The shares that a request asks for, pair by pair. */
sealed interface Shares permits PassShares, ArrangedShares {
  /** Returns about the most heap that serving them takes. */
  long memoryBytes();

  PairSlots pair(int index);
}
