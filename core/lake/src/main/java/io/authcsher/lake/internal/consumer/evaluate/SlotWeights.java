package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.consumer.arrange.Row;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The weight that some terms give each slot of a row, under one prime. It is the sum of their
 * coefficients times their clear inputs.
 *
 * @param common the weight of every slot, if no term has a clear input
 * @param bySlot the weights otherwise
 */
record SlotWeights(long common, long @Nullable [] bySlot) {
  static SlotWeights of(List<Measure.Product> terms, Row row, IntegerScheme prime) {
    if (terms.stream().allMatch(term -> term.inputs().isEmpty())) {
      return new SlotWeights(
          terms.stream().mapToLong(term -> prime.reduce(term.coefficient())).reduce(0, prime::plus),
          null);
    }
    long[] sums = new long[row.width()];
    long[] weights = new long[sums.length];
    for (Measure.Product term : terms) {
      Arrays.fill(weights, prime.reduce(term.coefficient()));
      for (int input : term.inputs()) {
        long[] values = row.weights().of(input, prime);
        for (int slot = 0; slot < sums.length; slot++) {
          weights[slot] = prime.times(weights[slot], values[slot]);
        }
      }
      for (int slot = 0; slot < sums.length; slot++) {
        sums[slot] = prime.plus(sums[slot], weights[slot]);
      }
    }
    return new SlotWeights(1, sums);
  }

  long at(int slot) {
    return bySlot == null ? common : bySlot[slot];
  }
}
