package io.authcsher.spark;

import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.covar_pop;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.codec.Options;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.NonPositiveDefiniteMatrixException;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/**
 * A linear or ridge regression, fitted from means and covariances. It is MLlib's, with its defaults
 * of an intercept and standardisation.
 */
public record LinearFit(List<Double> coefficients, double intercept) {
  private static final int MAX_FEATURES = 100;

  /**
   * The query whose answer a fit needs, over the records that have no NULL in those columns. Give
   * it to {@link AuthCsher#seal}, and its opened result to {@link #of}.
   */
  public static Dataset<Row> moments(Dataset<Row> records, String label, String... features) {
    if (features.length < 1 || features.length > MAX_FEATURES) {
      throw new InvalidInputException("A fit takes 1 to 100 features.");
    }
    List<Column> columns =
        Stream.concat(Stream.of(label), Stream.of(features))
            .map(name -> col(Options.join(List.of(name))).cast(DataTypes.DoubleType))
            .toList();
    List<Column> moments = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      moments.add(avg(columns.get(i)).as("mean_" + i));
      for (int j = 0; j <= i; j++) {
        moments.add(covar_pop(columns.get(i), columns.get(j)).as("covariance_" + i + "_" + j));
      }
    }
    return records
        .where(columns.stream().map(Column::isNotNull).reduce(Column::and).orElseThrow())
        .select(moments.toArray(Column[]::new));
  }

  /**
   * The penalty is MLlib's regParam, with an elasticNetParam of 0. One result serves any number of
   * fits.
   */
  public static LinearFit of(Dataset<Row> moments, double penalty) {
    Row row = moments.first();
    int features =
        (int) Arrays.stream(moments.columns()).filter(name -> name.matches("mean_\\d+")).count()
            - 1;
    if (features < 1 || row.anyNull() || !(penalty >= 0)) {
      throw new InvalidInputException(
          "A fit needs the opened moments of at least one record, and a penalty of zero or more.");
    }
    ToDoubleBiFunction<Integer, Integer> covariance =
        (i, j) -> row.<Double>getAs("covariance_" + Math.max(i, j) + "_" + Math.min(i, j));
    double[] deviations =
        IntStream.rangeClosed(0, features)
            .mapToDouble(i -> Math.sqrt(Math.max(0, covariance.applyAsDouble(i, i))))
            .toArray();
    // A constant column gets the coefficient zero.
    ToDoubleBiFunction<Integer, Integer> correlation =
        (i, j) ->
            deviations[i] * deviations[j] == 0
                ? 0
                : covariance.applyAsDouble(i, j) / (deviations[i] * deviations[j]);
    RealMatrix normal = new Array2DRowRealMatrix(features, features);
    for (int i = 1; i <= features; i++) {
      for (int j = 1; j <= features; j++) {
        normal.setEntry(
            i - 1,
            j - 1,
            i != j
                ? correlation.applyAsDouble(i, j)
                : 1 + (deviations[0] == 0 ? 0 : penalty / deviations[0]));
      }
    }
    double[] standardised =
        solve(
            normal,
            IntStream.rangeClosed(1, features)
                .mapToDouble(i -> correlation.applyAsDouble(i, 0))
                .toArray());
    List<Double> coefficients =
        IntStream.range(0, features)
            .mapToObj(
                i ->
                    deviations[i + 1] == 0
                        ? 0
                        : standardised[i] * deviations[0] / deviations[i + 1])
            .toList();
    return new LinearFit(
        coefficients,
        row.<Double>getAs("mean_0")
            - IntStream.range(0, features)
                .mapToDouble(i -> coefficients.get(i) * row.<Double>getAs("mean_" + (i + 1)))
                .sum());
  }

  private static double[] solve(RealMatrix normal, double[] right) {
    try {
      return new CholeskyDecomposition(normal)
          .getSolver()
          .solve(new ArrayRealVector(right))
          .toArray();
    } catch (NonPositiveDefiniteMatrixException e) {
      throw new InvalidInputException(
          "The features depend on each other. Drop one, or give a penalty.");
    }
  }
}
