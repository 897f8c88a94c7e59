package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.IntegerSum;
import org.jspecify.annotations.Nullable;

/**
 * A sum of the keeper's doubled ciphertexts under clear weights, plus a clear number in each slot.
 * Those numbers are added up as they are, and encoded once.
 */
final class LinearSum implements AutoCloseable {
  private final IntegerScheme prime;
  private final long[] offsets;
  private @Nullable IntegerSum sum;

  LinearSum(IntegerSum.Family family, int limbs) {
    this.prime = family.prime();
    this.offsets = new long[family.slots()];
    this.sum = family.zero(limbs);
  }

  IntegerScheme prime() {
    return prime;
  }

  int slots() {
    return offsets.length;
  }

  void add(IntegerSum doubled, long weight) {
    requireNonNull(sum).add(doubled, weight);
  }

  void add(IntegerSum doubled, long[] weights) {
    requireNonNull(sum).addWeighted(doubled, weights);
  }

  /** Takes a number from 0 to t - 1. */
  void addOffset(int slot, long residue) {
    offsets[slot] = prime.plus(offsets[slot], residue);
  }

  /** Hands over twice the sum. */
  IntegerSum finish() {
    IntegerSum whole = requireNonNull(sum);
    for (int slot = 0; slot < offsets.length; slot++) {
      addOffset(slot, offsets[slot]);
    }
    whole.addSlots(offsets);
    sum = null;
    return whole;
  }

  @Override
  public void close() {
    if (sum != null) {
      sum.close();
    }
  }
}
