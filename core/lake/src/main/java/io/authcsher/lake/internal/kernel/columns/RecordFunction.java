package io.authcsher.lake.internal.kernel.columns;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.formula.Composed;
import io.authcsher.lake.internal.protocol.formula.Curve;
import io.authcsher.lake.internal.protocol.formula.Forest;
import io.authcsher.lake.internal.protocol.formula.Linear;
import io.authcsher.lake.internal.protocol.formula.SoftStep;
import io.authcsher.lake.internal.protocol.value.Formula;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A function of some features of a record, such as a model's score. It holds nothing secret. */
public final class RecordFunction implements Serializable {
  private static final long serialVersionUID = 1;

  /** A decision tree, whose splits name features by their position in the record. */
  public sealed interface Tree {
    record Leaf(double value) implements Tree {}

    record Split(int feature, double threshold, Tree left, Tree right) implements Tree {}
  }

  private final Formula formula;
  // The formula's inputs are these features, in this order.
  private final List<Integer> inputs;
  private final int features;

  private RecordFunction(Formula formula, List<Integer> inputs, int features) {
    this.formula = formula;
    this.inputs = inputs;
    this.features = features;
  }

  public static RecordFunction linear(double[] weights, double constant) {
    return onAll(new Linear(weights, constant), weights.length);
  }

  /** Returns the sigmoid of a linear function, as a polynomial of that degree. */
  public static RecordFunction logistic(double[] weights, double constant, int degree) {
    return onAll(
        new Composed(new Linear(weights, constant), new Curve.Sigmoid(degree)), weights.length);
  }

  public static RecordFunction polynomial(double[] coefficients) {
    return onAll(new Curve.Polynomial(coefficients), 1);
  }

  public static RecordFunction sigmoid(int degree) {
    return onAll(new Curve.Sigmoid(degree), 1);
  }

  /** Returns a polynomial that is near 1 above the threshold, and near 0 below it. */
  public static RecordFunction step(double threshold, int degree) {
    return onAll(new SoftStep(threshold, degree), 1);
  }

  /**
   * Returns the average of some trees, with each split as a step of that degree. It uses only the
   * features that they split on.
   */
  public static RecordFunction forest(List<Tree> trees, int features, int degree) {
    List<Integer> inputs = new ArrayList<>();
    Forest forest = new Forest(trees.stream().map(tree -> nodeOf(tree, degree, inputs)).toList());
    return new RecordFunction(forest, inputs.isEmpty() ? List.of(0) : inputs, features);
  }

  /** Returns how many multiplications in a row it takes, if no feature allows NULL. */
  public int depth() {
    return formula.depth();
  }

  /**
   * Returns those of a record's features that the function uses, in the order that it takes them.
   */
  public <T> List<T> used(List<T> all) {
    if (all.size() != features) {
      throw new InvalidInputException(
          "The model has %s features, and %s columns were given. Give one for each, in its order."
              .formatted(features, all.size()));
    }
    return inputs.stream().map(all::get).toList();
  }

  /** Computes the same function of plain numbers, whose columns have those bounds. */
  public double at(double[] record, double[] lows, double[] highs) {
    UnaryOperator<double[]> used =
        all ->
            used(Arrays.stream(all).boxed().toList()).stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
    return formula.at(used.apply(record), used.apply(lows), used.apply(highs));
  }

  Formula formula() {
    return formula;
  }

  private static RecordFunction onAll(Formula formula, int features) {
    return new RecordFunction(formula, IntStream.range(0, features).boxed().toList(), features);
  }

  private static Forest.Node nodeOf(Tree tree, int degree, List<Integer> inputs) {
    if (!(tree instanceof Tree.Split split)) {
      return new Forest.Leaf(((Tree.Leaf) tree).value());
    }
    if (!inputs.contains(split.feature())) {
      inputs.add(split.feature());
    }
    return new Forest.Split(
        inputs.indexOf(split.feature()),
        new SoftStep(split.threshold(), degree),
        nodeOf(split.left(), degree, inputs),
        nodeOf(split.right(), degree, inputs));
  }
}
