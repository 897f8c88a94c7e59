package io.authcsher.cli.input.text;

import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps each column's sum over some rows. Doubles are exact enough to recognise a total. */
final class RunningSums {
  private static final double FLOAT_ERROR = 1e-12;
  private static final double MAX_ROUNDING = 0.01;

  private final double[] sums;
  private final long[] counts;
  private final long[] nonZero;
  private final double[] firstTerms;

  RunningSums(int columns) {
    sums = new double[columns];
    counts = new long[columns];
    nonZero = new long[columns];
    firstTerms = new double[columns];
  }

  void add(@Nullable BigDecimal[] row) {
    for (int column = 0; column < row.length; column++) {
      BigDecimal number = row[column];
      if (number != null) {
        firstTerms[column] = nonZero[column] == 0 ? number.doubleValue() : firstTerms[column];
        sums[column] += number.doubleValue();
        counts[column]++;
        nonZero[column] += Math.abs(number.signum());
      }
    }
  }

  /** Returns the sums without the rows that the other sums cover. */
  RunningSums minus(RunningSums others) {
    RunningSums rest = new RunningSums(sums.length);
    Arrays.setAll(rest.sums, column -> sums[column] - others.sums[column]);
    Arrays.setAll(rest.counts, column -> counts[column] - others.counts[column]);
    Arrays.setAll(rest.nonZero, column -> nonZero[column] - others.nonZero[column]);
    Arrays.setAll(rest.firstTerms, column -> firstTerms[column]);
    return rest;
  }

  RunningSums copy() {
    return minus(new RunningSums(sums.length));
  }

  /** Returns how many numbers other than zero a column has had. */
  long terms(int column) {
    return nonZero[column];
  }

  boolean isSum(int column, BigDecimal number) {
    return isNear(number, sums[column], 0);
  }

  /**
   * Allows half a unit of error for each row and for the total, since a report rounds each on its
   * own.
   */
  boolean isRoundedSum(int column, BigDecimal number) {
    return isNear(number, sums[column], (double) (counts[column] + 1) / 2);
  }

  boolean isMean(int column, BigDecimal number) {
    return counts[column] > 0 && isNear(number, sums[column] / (double) counts[column], 1);
  }

  /** Rows that count up, as 1, 2, 3 or 50, 100, 150 do, end in their sum by chance. */
  boolean countsUp(int column) {
    return nonZero[column] == 2
        && Math.abs(sums[column] - 3 * firstTerms[column]) <= FLOAT_ERROR * Math.abs(sums[column]);
  }

  private static boolean isNear(BigDecimal number, double expected, double lastDigits) {
    double size = Math.abs(expected);
    double rounding = Math.min(lastDigits * number.ulp().doubleValue(), MAX_ROUNDING * size);
    return number.signum() != 0
        && Double.isFinite(size)
        && Math.abs(number.doubleValue() - expected) <= FLOAT_ERROR * size + rounding;
  }
}
