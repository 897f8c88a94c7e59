package io.authcsher.lake.internal.consumer.retrieve;

import java.util.UUID;

/** Folds one digit of a pass, under one target, into its seal. It must be given every row. */
interface Check {
  void add(int row, WirePair pair);

  Masks masks(int row);

  /** Returns the id of the seal that will vouch for these pairs. */
  UUID seal();

  /** Returns how many of the row's slots hold a record, for the meter. */
  int records(int row);
}
