package io.authcsher.spark;

import io.authcsher.spark.internal.regression.LeastSquares;
import io.authcsher.spark.internal.regression.Moments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * A linear or ridge regression, fitted from means and covariances. It is MLlib's, with its defaults
 * of an intercept and standardisation.
 *
 * @param coefficients one for each number, and one for each category of a feature but its first
 * @param summary null only for a fit from moments of release 0.1.0
 */
public record LinearFit(List<Double> coefficients, double intercept, @Nullable Summary summary) {
  /**
   * The statistics of MLlib's summary. Standard errors, t-values and two-sided p-values come in the
   * order of the coefficients, with the intercept's last. They are NaN for a term that was not
   * fitted, such as a constant or a category without records.
   *
   * @param terms the name of each coefficient, such as {@code age} or {@code job=clerk}
   */
  public record Summary(
      List<String> terms,
      List<Double> standardErrors,
      List<Double> tValues,
      List<Double> pValues,
      double r2,
      double adjustedR2,
      double rootMeanSquaredError,
      long records,
      long degreesOfFreedom) {}

  /**
   * Returns the query whose answer a fit needs, over the records that have no NULL in those
   * columns. Give it to {@link AuthCsher#compile}, and its opened result to {@link #of}. Protected
   * text counts by its declared categories, against the first of them.
   */
  public static Dataset<Row> moments(Dataset<Row> records, String label, String... features) {
    return moments(records, label, List.of(features), Map.of());
  }

  /**
   * Does what {@link #moments(Dataset, String, String...)} does, given the categories of some
   * features, which may be numbers or clear. The first is the reference, and records of no listed
   * one are left out.
   */
  public static Dataset<Row> moments(
      Dataset<Row> records,
      String label,
      List<String> features,
      Map<String, List<String>> categories) {
    return Moments.query(records, label, features, categories);
  }

  /**
   * Fits a model to opened moments. The penalty is MLlib's regParam, with an elasticNetParam of 0.
   * One result serves any number of fits.
   */
  public static LinearFit of(Dataset<Row> moments, double penalty) {
    Moments opened = new Moments(moments);
    LeastSquares solved = new LeastSquares(opened, penalty);
    return new LinearFit(
        solved.coefficients(),
        solved.intercept(),
        opened.hasRecordCount() ? summaryOf(solved) : null);
  }

  private static Summary summaryOf(LeastSquares solved) {
    List<Double> estimates = new ArrayList<>(solved.coefficients());
    estimates.add(solved.intercept());
    List<Double> errors = List.copyOf(solved.standardErrors());
    List<Double> tValues =
        IntStream.range(0, errors.size())
            .mapToObj(at -> estimates.get(at) / errors.get(at))
            .toList();
    long freedom = solved.degreesOfFreedom();
    return new Summary(
        solved.terms(),
        errors,
        tValues,
        tValues.stream().map(t -> pValueOf(t, freedom)).toList(),
        solved.r2(),
        freedom > 0 ? 1 - (1 - solved.r2()) * (solved.records() - 1) / freedom : Double.NaN,
        Math.sqrt(solved.meanSquaredError()),
        solved.records(),
        freedom);
  }

  /** The lower tail keeps its digits where one less the upper would round to zero. */
  private static double pValueOf(double t, long freedom) {
    return Double.isNaN(t)
        ? t
        : 2 * new TDistribution(null, (double) freedom).cumulativeProbability(-Math.abs(t));
  }
}
