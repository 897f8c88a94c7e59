package io.authcsher.lake.internal.protocol.formula;

import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.Circuit;
import io.authcsher.lake.internal.protocol.value.Formula;
import io.authcsher.lake.internal.protocol.value.Operand;
import io.authcsher.lake.internal.protocol.value.Truth;
import java.io.Serializable;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;

/** The mean of soft decision trees. A split mixes its two sides by a {@link SoftStep}. */
public record Forest(List<Node> trees) implements Formula {
  public sealed interface Node extends Serializable {}

  public record Leaf(double value) implements Node {}

  public record Split(int input, SoftStep step, Node below, Node above) implements Node {}

  @Override
  public int depth() {
    return trees.stream().mapToInt(Forest::depthOf).max().orElseThrow();
  }

  @Override
  public double at(double[] record, double[] lows, double[] highs) {
    return trees.stream()
        .mapToDouble(tree -> at(tree, record, lows, highs))
        .average()
        .orElseThrow();
  }

  @Override
  public Operand evaluate(Circuit he, List<Operand> inputs) {
    double unit =
        Bounds.unitFor(
            trees.stream().flatMapToDouble(Forest::leavesOf).map(Math::abs).max().orElseThrow()
                / trees.size());
    double leafFactor = 1 / unit / trees.size();
    Operand sum = evaluateTree(he, inputs, trees.get(0), leafFactor);
    for (Node tree : trees.subList(1, trees.size())) {
      Operand before = sum;
      sum = he.scoped(() -> he.add(before, evaluateTree(he, inputs, tree, leafFactor)));
    }
    return sum.scaled(unit);
  }

  /**
   * Evaluates one tree. The true score is that of some leaf, which bounds the error however many
   * splits a record is near.
   */
  private static Operand evaluateTree(
      Circuit he, List<Operand> inputs, Node tree, double leafFactor) {
    Operand score = evaluate(he, inputs, tree, leafFactor);
    Bounds soft = score.bounds();
    DoubleSummaryStatistics hard =
        leavesOf(tree).map(leaf -> leaf * leafFactor).summaryStatistics();
    double farthest = Math.max(soft.high() - hard.getMin(), hard.getMax() - soft.low());
    return score.with(Truth.of(Math.max(0, Math.min(soft.truth().miss(), farthest)), null));
  }

  private static Operand evaluate(Circuit he, List<Operand> inputs, Node node, double leafFactor) {
    if (node instanceof Leaf leaf) {
      Operand zero = he.times(inputs.get(0), 0);
      return he.plus(zero.with(Bounds.ofPlain(1, 0)), leaf.value() * leafFactor);
    }
    Split split = (Split) node;
    Operand x = inputs.get(split.input());
    if (split.below() instanceof Leaf below && split.above() instanceof Leaf above) {
      return split.step().between(he, x, below.value() * leafFactor, above.value() * leafFactor);
    }
    return he.scoped(
        () ->
            mix(
                he,
                split.step().between(he, x, 0, 1),
                evaluate(he, inputs, split.below(), leafFactor),
                evaluate(he, inputs, split.above(), leafFactor)));
  }

  // The two sides' errors are mixed like their values, and do not add up.
  private static Operand mix(Circuit he, Operand step, Operand below, Operand above) {
    Bounds s = step.bounds();
    Bounds a = below.bounds();
    Bounds b = above.bounds();
    Operand base = below.with(a.withError(0));
    Operand mixed =
        he.add(base, he.multiply(step, he.add(above.with(b.withError(0)), he.times(base, -1))));
    double overshoot = Math.max(0, Math.max(-s.low(), s.high() - 1));
    double low = Math.min(a.low(), b.low());
    double high = Math.max(a.high(), b.high());
    double error =
        mixed.bounds().error() + (1 + 2 * (overshoot + s.error())) * Math.max(a.error(), b.error());
    // The hard tree takes one side, and the soft one strays from it towards the other.
    double miss =
        Math.max(a.truth().miss(), b.truth().miss())
            + s.truth().miss() * Math.max(a.high() - b.low(), b.high() - a.low());
    return mixed.with(
        mixed
            .bounds()
            .within(low - overshoot * (high - low), high + overshoot * (high - low))
            .withError(error)
            .withTruth(Truth.of(miss, null)));
  }

  private static double at(Node node, double[] record, double[] lows, double[] highs) {
    if (!(node instanceof Split split)) {
      return ((Leaf) node).value();
    }
    double step = split.step().at(record[split.input()], lows[split.input()], highs[split.input()]);
    return (1 - step) * at(split.below(), record, lows, highs)
        + step * at(split.above(), record, lows, highs);
  }

  private static int depthOf(Node node) {
    if (!(node instanceof Split split)) {
      return 0;
    }
    int sides = Math.max(depthOf(split.below()), depthOf(split.above()));
    return sides == 0 ? split.step().depth() : 1 + Math.max(sides, split.step().depth());
  }

  private static DoubleStream leavesOf(Node node) {
    return node instanceof Split split
        ? DoubleStream.concat(leavesOf(split.below()), leavesOf(split.above()))
        : DoubleStream.of(((Leaf) node).value());
  }
}
