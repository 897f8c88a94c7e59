package io.authcsher.lake.internal.keeper;

/** Gives what the two ciphertexts of a pair hold. */
sealed interface PairSlots permits ShareRow, BitRow {
  /** Fills in the slots of the first or the second ciphertext for BGV, and returns them. */
  long[] integers(boolean second, long modulus, long[] slots);
}
