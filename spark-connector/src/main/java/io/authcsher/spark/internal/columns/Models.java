package io.authcsher.spark.internal.columns;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.kernel.columns.RecordFunction;
import io.authcsher.lake.internal.kernel.columns.RecordFunction.Tree;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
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

/** Reads an MLlib model as a function of a record. */
public final class Models {
  private Models() {}

  public static RecordFunction functionOf(Model<?> model, int degree, int label, boolean margin) {
    if (model instanceof ClassificationModel<?, ?> classifier
        && (label < 0 || label >= classifier.numClasses())) {
      throw new InvalidInputException(
          "The model has no class %s. Choose a label below %s."
              .formatted(label, classifier.numClasses()));
    }
    if (model instanceof LogisticRegressionModel logistic) {
      return logistic(logistic, label, margin, degree);
    }
    if (margin) {
      throw new InvalidInputException(
          "Only logistic regression has a margin. Score this model without one.");
    }
    if (model instanceof LinearRegressionModel linear) {
      return RecordFunction.linear(linear.coefficients().toArray(), linear.intercept());
    }
    ToDoubleFunction<Node> leaf =
        model instanceof ClassificationModel
            ? node -> node.impurityStats().prob(label)
            : Node::prediction;
    return RecordFunction.forest(
        treesOf(model).stream().map(tree -> convert(tree.rootNode(), leaf)).toList(),
        ((PredictionModel<?, ?>) model).numFeatures(),
        degree);
  }

  private static RecordFunction logistic(
      LogisticRegressionModel model, int label, boolean margin, int degree) {
    if (model.coefficientMatrix().numRows() > 1) {
      throw new InvalidInputException(
          "Multinomial regression cannot be scored. Train with the family 'binomial', or use he_dot"
              + " with each class's coefficients.");
    }
    double sign = label == 1 ? 1 : -1;
    double[] weights =
        Arrays.stream(model.coefficients().toArray()).map(weight -> sign * weight).toArray();
    double constant = sign * model.intercept();
    return margin
        ? RecordFunction.linear(weights, constant)
        : RecordFunction.logistic(weights, constant, degree);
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

  private static Tree convert(Node node, ToDoubleFunction<Node> leaf) {
    if (!(node instanceof InternalNode branch)) {
      return new Tree.Leaf(leaf.applyAsDouble(node));
    }
    if (!(branch.split() instanceof ContinuousSplit split)) {
      throw new InvalidInputException(
          "The model splits on a category. Train it on numbers, with a 0 or 1 column for each"
              + " category.");
    }
    return new Tree.Split(
        split.featureIndex(),
        split.threshold(),
        convert(branch.leftChild(), leaf),
        convert(branch.rightChild(), leaf));
  }
}
