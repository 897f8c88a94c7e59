package io.authcsher.lake.internal.keeper;

/** What the two ciphertexts of a pair hold. */
sealed interface PairSlots permits ShareRow, BitRow {
  /** Fills in the slots of the first or the second ciphertext, and returns them. */
  double[] half(boolean second, long modulus, double[] slots);
}
