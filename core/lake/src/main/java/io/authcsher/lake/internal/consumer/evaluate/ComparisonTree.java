package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.query.lower.Factor;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Joins the couples of a comparison's bits. A number is below another if its upper half is, or if
 * that half is equal and its lower half is below. So n couples take log2(n) products in a row.
 *
 * @param users for each step, those that it is an operand of
 * @param leaves for each couple, the steps that are made from its ciphertexts
 */
record ComparisonTree(
    Step root, Map<Step, Set<Step>> users, Map<Integer, Set<Step.Couple>> leaves) {
  static ComparisonTree of(Factor comparison, StepBuilder builder) {
    int couples = couplesOf(comparison, builder.columns());
    return of(
        builder.columns().isUneven(comparison)
            ? byCarry(couples, builder)
            : less(0, couples, builder));
  }

  static int couplesOf(Factor comparison, Columns columns) {
    return columns.bitsOf(comparison).stream().mapToInt(DigitBits::couples).sum();
  }

  /** Returns the tree for one prime, whose result has the same factor as a reconstructed sum. */
  ComparisonTree under(Factors factors) {
    IntegerScheme prime = factors.prime();
    return of(factors.aligned(root, prime.times(Factors.DOUBLED, prime.inverse(factors.of(root)))));
  }

  private static ComparisonTree of(Step root) {
    ComparisonTree tree = new ComparisonTree(root, new HashMap<>(), new HashMap<>());
    tree.index(root);
    return tree;
  }

  private void index(Step step) {
    if (step instanceof Step.Couple couple) {
      leaves.computeIfAbsent(couple.position(), absent -> new LinkedHashSet<>()).add(couple);
    }
    for (Step operand : step.operands()) {
      if (users.computeIfAbsent(operand, absent -> new LinkedHashSet<>()).add(step)) {
        index(operand);
      }
    }
  }

  /**
   * The narrower column's carry moves the edge. So there is a tree for each of the two edges, and a
   * last pair of leaves that says which of them counts.
   */
  private static Step byCarry(int couples, StepBuilder builder) {
    Step isClear = builder.quiet(new Step.Couple(2 * couples, true, 1));
    Step isSet = builder.quiet(new Step.Couple(2 * couples, false, 1));
    return builder.quiet(
        new Step.Plus(
            List.of(
                new Step.Times(less(0, couples, builder), isClear),
                new Step.Times(less(couples, 2 * couples, builder), isSet))));
  }

  private static Step less(int from, int to, StepBuilder builder) {
    if (to - from == 1) {
      return builder.quiet(new Step.Couple(from, false, 1));
    }
    int middle = (from + to) / 2;
    return builder.quiet(
        new Step.Plus(
            List.of(
                new Step.Times(less(middle, to, builder), equal(from, middle, builder)),
                less(from, middle, builder))));
  }

  private static Step equal(int from, int to, StepBuilder builder) {
    int middle = (from + to) / 2;
    return builder.quiet(
        to - from == 1
            ? new Step.Couple(from, true, 1)
            : new Step.Times(equal(from, middle, builder), equal(middle, to, builder)));
  }
}
