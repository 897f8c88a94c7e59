package io.authcsher.spark.internal.regression;

import io.authcsher.lake.InvalidInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.DecompositionSolver;
import org.apache.commons.math3.linear.NonPositiveDefiniteMatrixException;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;

/**
 * Solves the normal equations in units of each variable's deviation, as MLlib does. A term that is
 * constant or a reference is left out of them, and gets the coefficient zero.
 */
public final class LeastSquares {
  private final Moments moments;
  private final double[] scales;
  private final RealMatrix correlations;
  private final RealVector withLabel;
  private final DecompositionSolver solver;
  private final RealVector standardised;

  public LeastSquares(Moments moments, double penalty) {
    if (!(penalty >= 0)) {
      throw new InvalidInputException("A fit needs a penalty of zero or more.");
    }
    int terms = moments.terms();
    double spread = moments.deviation(0);
    this.moments = moments;
    this.scales =
        IntStream.rangeClosed(1, terms)
            .mapToDouble(
                term ->
                    moments.deviation(term) == 0 || moments.isReference(term)
                        ? 0
                        : 1 / moments.deviation(term))
            .toArray();
    this.correlations = new Array2DRowRealMatrix(terms, terms);
    this.withLabel = new ArrayRealVector(terms);
    for (int i = 0; i < terms; i++) {
      withLabel.setEntry(i, moments.covariance(i + 1, 0) * scales[i]);
      for (int j = 0; j < terms; j++) {
        correlations.setEntry(
            i, j, i == j ? 1 : moments.covariance(i + 1, j + 1) * (scales[i] * scales[j]));
      }
    }
    RealMatrix normal = correlations.copy();
    for (int i = 0; i < terms; i++) {
      normal.addToEntry(i, i, spread == 0 ? 0 : penalty / spread);
    }
    try {
      this.solver = new CholeskyDecomposition(normal).getSolver();
    } catch (NonPositiveDefiniteMatrixException e) {
      throw new InvalidInputException(
          "The features depend on each other. Drop one, or give a penalty.");
    }
    this.standardised = solver.solve(withLabel);
  }

  public List<Double> coefficients() {
    return IntStream.range(0, scales.length)
        .mapToObj(i -> scales[i] == 0 ? 0 : standardised.getEntry(i) * scales[i])
        .toList();
  }

  public double intercept() {
    return moments.mean(0) - standardised.dotProduct(scaledMeans());
  }

  public List<String> terms() {
    return IntStream.rangeClosed(1, scales.length).mapToObj(moments::nameOf).toList();
  }

  public long records() {
    return moments.records();
  }

  public long degreesOfFreedom() {
    return records() - 1 - Arrays.stream(scales).filter(scale -> scale != 0).count();
  }

  public double meanSquaredError() {
    return Math.max(
        0,
        moments.covariance(0, 0)
            - 2 * standardised.dotProduct(withLabel)
            + standardised.dotProduct(correlations.operate(standardised)));
  }

  public double r2() {
    return 1 - meanSquaredError() / moments.covariance(0, 0);
  }

  /** Returns one for each term, and then the intercept's. It is NaN where nothing was estimated. */
  public List<Double> standardErrors() {
    double noise = degreesOfFreedom() > 0 ? meanSquaredError() / degreesOfFreedom() : Double.NaN;
    RealMatrix inverse = solver.getInverse();
    List<Double> errors = new ArrayList<>();
    for (int i = 0; i < scales.length; i++) {
      errors.add(
          scales[i] == 0 ? Double.NaN : scales[i] * Math.sqrt(noise * inverse.getEntry(i, i)));
    }
    RealVector means = scaledMeans();
    errors.add(Math.sqrt(noise * (1 + means.dotProduct(solver.solve(means)))));
    return errors;
  }

  private RealVector scaledMeans() {
    return new ArrayRealVector(
        IntStream.range(0, scales.length)
            .mapToDouble(i -> moments.mean(i + 1) * scales[i])
            .toArray());
  }
}
