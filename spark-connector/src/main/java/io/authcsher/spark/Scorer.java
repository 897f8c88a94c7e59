package io.authcsher.spark;

import io.authcsher.lake.internal.kernel.columns.RecordFunction;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import io.authcsher.spark.internal.columns.Models;
import java.util.List;
import org.apache.spark.ml.Model;
import org.apache.spark.sql.Column;

/**
 * Scores encrypted records with an MLlib model: a decision tree, a random forest, or linear or
 * logistic regression. A regressor gives its prediction, and a classifier one class's probability.
 * The model is public to the consumer.
 */
public final class Scorer {
  private static final int DEFAULT_DEGREE = 31;

  private final Model<?> model;
  private final int degree;
  private final int label;
  private final boolean margin;
  private final RecordFunction function;

  private Scorer(Model<?> model, int degree, int label, boolean margin) {
    this.model = model;
    this.degree = degree;
    this.label = label;
    this.margin = margin;
    this.function = Models.functionOf(model, degree, label, margin);
  }

  /**
   * Makes a model's scorer. It throws an {@link io.authcsher.lake.InvalidInputException} for any
   * other kind of model, and for categorical splits.
   */
  public static Scorer of(Model<?> model) {
    return new Scorer(model, DEFAULT_DEGREE, 1, false);
  }

  /**
   * Sets the degree of the polynomial for a tree's splits or a sigmoid, from 1 to 255. The default
   * is 31.
   */
  public Scorer withDegree(int polynomialDegree) {
    return new Scorer(model, polynomialDegree, label, margin);
  }

  /** Sets the class whose probability is scored. The default is 1. */
  public Scorer withLabel(int classLabel) {
    return new Scorer(model, degree, classLabel, margin);
  }

  /**
   * Scores logistic regression's log-odds, which say as much as its probability and take one level.
   */
  public Scorer withMargin() {
    return new Scorer(model, degree, label, true);
  }

  /**
   * Returns the read option {@code depth} that scoring needs. Features that allow NULL need one
   * more.
   */
  public int depth() {
    return function.depth();
  }

  /**
   * Returns the encrypted scores. It takes a protected column for each feature, in the model's
   * order. Those that the model ignores are not retrieved.
   */
  public Column score(Column... features) {
    return EncryptedColumns.apply("he_score", function, function.used(List.of(features)));
  }

  /**
   * Returns what {@link #score} gives for a record, from plain numbers and the bounds of their
   * columns.
   */
  public double scoreInClear(double[] features, double[] lows, double[] highs) {
    return function.at(features, lows, highs);
  }
}
