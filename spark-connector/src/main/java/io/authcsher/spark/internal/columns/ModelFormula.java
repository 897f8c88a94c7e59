package io.authcsher.spark.internal.columns;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.formula.Composed;
import io.authcsher.lake.internal.protocol.formula.Curve;
import io.authcsher.lake.internal.protocol.formula.Forest;
import io.authcsher.lake.internal.protocol.formula.Linear;
import io.authcsher.lake.internal.protocol.formula.SoftStep;
import io.authcsher.lake.internal.protocol.value.Formula;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.PredictionModel;
import org.apache.spark.ml.classification.ClassificationModel;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.classification.RandomForestClassificationModel;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.ml.regression.RandomForestRegressionModel;
import org.apache.spark.ml.tree.ContinuousSplit;
import org.apache.spark.ml.tree.DecisionTreeModel;
import org.apache.spark.ml.tree.InternalNode;
import org.apache.spark.ml.tree.Node;
import org.jspecify.annotations.Nullable;

/**
 * An MLlib model as a formula.
 *
 * @param inputs for each of the formula's inputs, the model's feature
 */
public record ModelFormula(Formula formula, List<Integer> inputs, int features) {
  public static ModelFormula of(Model<?> model, int degree, int label, boolean margin) {
    if (model instanceof ClassificationModel<?, ?> classifier
        && (label < 0 || label >= classifier.numClasses())) {
      throw new InvalidInputException(
          "The model has no class %s. Choose a label below %s."
              .formatted(label, classifier.numClasses()));
    }
    if (model instanceof LogisticRegressionModel logistic) {
      return logistic(logistic, margin ? null : new Curve.Sigmoid(degree), label);
    }
    if (margin) {
      throw new InvalidInputException(
          "Only logistic regression has a margin. Score this model without one.");
    }
    if (model instanceof LinearRegressionModel linear) {
      return onAll(
          new Linear(linear.coefficients().toArray(), linear.intercept()), linear.numFeatures());
    }
    ToDoubleFunction<Node> leaf =
        model instanceof ClassificationModel
            ? node -> node.impurityStats().prob(label)
            : Node::prediction;
    List<Integer> inputs = new ArrayList<>();
    Forest forest =
        new Forest(
            treesOf(model).stream()
                .map(tree -> convert(tree.rootNode(), degree, leaf, inputs))
                .toList());
    return new ModelFormula(
        forest,
        inputs.isEmpty() ? List.of(0) : inputs,
        ((PredictionModel<?, ?>) model).numFeatures());
  }

  public <T> List<T> used(List<T> all) {
    if (all.size() != features) {
      throw new InvalidInputException(
          "The model has %s features, and %s columns were given. Give one for each, in its order."
              .formatted(features, all.size()));
    }
    return inputs.stream().map(all::get).toList();
  }

  public double at(double[] record, double[] lows, double[] highs) {
    UnaryOperator<double[]> used =
        all ->
            used(Arrays.stream(all).boxed().toList()).stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
    return formula.at(used.apply(record), used.apply(lows), used.apply(highs));
  }

  private static ModelFormula logistic(
      LogisticRegressionModel model, @Nullable Curve sigmoid, int label) {
    if (model.coefficientMatrix().numRows() > 1) {
      throw new InvalidInputException(
          "Multinomial regression cannot be scored. Train with the family 'binomial', or use he_dot"
              + " with each class's coefficients.");
    }
    double sign = label == 1 ? 1 : -1;
    Linear margin =
        new Linear(
            Arrays.stream(model.coefficients().toArray()).map(weight -> sign * weight).toArray(),
            sign * model.intercept());
    return onAll(sigmoid == null ? margin : new Composed(margin, sigmoid), model.numFeatures());
  }

  private static ModelFormula onAll(Formula formula, int features) {
    return new ModelFormula(formula, IntStream.range(0, features).boxed().toList(), features);
  }

  private static List<DecisionTreeModel> treesOf(Model<?> model) {
    if (model instanceof RandomForestClassificationModel forest) {
      return List.of(forest.trees());
    }
    if (model instanceof RandomForestRegressionModel forest) {
      return List.of(forest.trees());
    }
    if (model instanceof DecisionTreeModel tree) {
      return List.of(tree);
    }
    throw new InvalidInputException(
        "A %s cannot be scored. Use a decision tree, a random forest, or linear or logistic regression."
            .formatted(model.getClass().getSimpleName()));
  }

  private static Forest.Node convert(
      Node node, int degree, ToDoubleFunction<Node> leaf, List<Integer> inputs) {
    if (!(node instanceof InternalNode branch)) {
      return new Forest.Leaf(leaf.applyAsDouble(node));
    }
    if (!(branch.split() instanceof ContinuousSplit split)) {
      throw new InvalidInputException(
          "The model splits on a category. Train it on numbers, with a 0 or 1 column for each"
              + " category.");
    }
    if (!inputs.contains(split.featureIndex())) {
      inputs.add(split.featureIndex());
    }
    return new Forest.Split(
        inputs.indexOf(split.featureIndex()),
        new SoftStep(split.threshold(), degree),
        convert(branch.leftChild(), degree, leaf, inputs),
        convert(branch.rightChild(), degree, leaf, inputs));
  }
}
