package io.authcsher.lake.internal.keeper;

import io.authcsher.lake.internal.protocol.wire.Target;

/** The shares that a request asks for, pair by pair. */
sealed interface Shares permits PassShares, ArrangedShares {
  /** Returns about the most heap that serving them takes. */
  long memoryBytes();

  PairSlots pair(int index);

  /** Returns what that pair is to be encrypted under. */
  Target targetOf(int index);
}
