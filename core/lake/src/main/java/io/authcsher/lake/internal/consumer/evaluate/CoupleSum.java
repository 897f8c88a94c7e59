package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.IntegerSum;
import java.util.List;
import java.util.function.IntToLongFunction;

/** A leaf of a comparison's tree. It adds up the keeper's ciphertexts, each times a plaintext. */
final class CoupleSum implements AutoCloseable {
  private final Step.Couple step;
  private final Edges edges;
  private final LinearSum sum;
  private final IntegerScheme prime;

  CoupleSum(Step.Couple step, Edges edges, LinearSum sum) {
    this.step = step;
    this.edges = edges;
    this.sum = sum;
    this.prime = sum.prime();
  }

  /**
   * Any function of two bits is a sum of 1, the bits and their product, each with a weight. Without
   * ciphertexts, the bits count as zeros.
   */
  void addCouple(List<IntegerSum> ciphertexts, int shift) {
    byte[] cases = edges.casesAt(shift);
    long[] offsets = weightsOf(cases, 1, 0, 0, 0);
    for (int slot = 0; slot < cases.length; slot++) {
      sum.addOffset(slot, offsets[slot]);
    }
    if (!ciphertexts.isEmpty()) {
      sum.add(ciphertexts.get(0), weightsOf(cases, -1, 0, 1, 0));
      sum.add(ciphertexts.get(1), weightsOf(cases, -1, 1, 0, 0));
      sum.add(ciphertexts.get(2), weightsOf(cases, 1, -1, -1, 1));
    }
  }

  /**
   * Adds the carries and the consumer's corrections. They go into the first couple's "less", since
   * that enters its digit's result unmultiplied.
   */
  void addCarries(List<IntegerSum> carries, List<IntegerSum> borrow) {
    addOffsets(edges::correction);
    borrow.forEach(ciphertext -> add(ciphertext, slot -> 1));
    for (int side = 0; side < carries.size(); side++) {
      int own = side;
      add(carries.get(side), slot -> edges.carryWeight(own, slot, prime));
    }
  }

  /**
   * Adds the narrower digit's carry. Here "equal" stands for a carry of 0, and "less" for a carry
   * of 1.
   */
  void addNarrowerCarry(List<IntegerSum> carries) {
    int sign = step.equal() ? -1 : 1;
    addOffsets(slot -> (step.equal() ? 1 : 0) + sign * edges.narrowerFlip(slot));
    for (int side = 0; side < carries.size(); side++) {
      int own = side;
      add(carries.get(side), slot -> sign * edges.narrowerWeight(own, slot, prime));
    }
  }

  IntegerSum finish() {
    return sum.finish();
  }

  @Override
  public void close() {
    sum.close();
  }

  /** Takes a coefficient for the outcome at each value of the couple, from 0 to 3. */
  private long[] weightsOf(byte[] cases, int... coefficients) {
    long[] byCase = new long[Edges.CASES];
    for (int inCase = 0; inCase < byCase.length; inCase++) {
      int number = 0;
      for (int value = 0; value < coefficients.length; value++) {
        number += coefficients[value] * Edges.outcome(inCase, value, step.equal());
      }
      byCase[inCase] = prime.times(step.weight(), number);
    }
    long[] weights = new long[sum.slots()];
    for (int slot = 0; slot < cases.length; slot++) {
      weights[slot] = byCase[cases[slot]];
    }
    return weights;
  }

  private void addOffsets(IntToLongFunction numbers) {
    for (int slot = 0; slot < edges.slots(); slot++) {
      sum.addOffset(slot, prime.times(step.weight(), numbers.applyAsLong(slot)));
    }
  }

  private void add(IntegerSum ciphertext, IntToLongFunction numbers) {
    long[] weights = new long[sum.slots()];
    for (int slot = 0; slot < edges.slots(); slot++) {
      weights[slot] = prime.times(step.weight(), numbers.applyAsLong(slot));
    }
    sum.add(ciphertext, weights);
  }
}
