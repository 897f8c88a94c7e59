package io.authcsher.spark;

import io.authcsher.lake.internal.kernel.columns.Calculator;
import io.authcsher.lake.internal.kernel.columns.RecordFunction;
import io.authcsher.spark.internal.columns.BinaryOperation;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import java.util.List;
import org.apache.spark.sql.Column;

/**
 * Column functions on encrypted values, named like Spark's own. They follow SQL's rules for NULL,
 * and every result carries the seals of its operands and a bound on its error. Unless the read
 * names a precision, an aggregate of a table's own column is exact, and all else is approximate.
 */
public final class functions {
  private functions() {}

  /** Returns the sum of a protected column's records, or of other sums. */
  public static Column he_sum(Column column) {
    return EncryptedColumns.aggregate("he_sum", column, Calculator.Aggregate.SUM);
  }

  /** Returns the number of records that are not NULL. */
  public static Column he_count(Column column) {
    return EncryptedColumns.aggregate("he_count", column, Calculator.Aggregate.COUNT);
  }

  /** Returns the average. The application does the division, and so also learns the count. */
  public static Column he_avg(Column column) {
    return EncryptedColumns.aggregate("he_avg", column, Calculator.Aggregate.AVERAGE);
  }

  /**
   * Returns the variance of a sample. It takes one level, and reveals the count and the mean too.
   */
  public static Column he_var(Column column) {
    return EncryptedColumns.aggregate("he_var", column, Calculator.Aggregate.VARIANCE);
  }

  /**
   * Adds two columns of one row, record by record. One may be a plain number or a clear column. It
   * also takes two results of {@link #he_sum}, where, unlike in SQL, one NULL sum counts as zero.
   */
  public static Column he_add(Column left, Column right) {
    return EncryptedColumns.combine(BinaryOperation.ADD, left, right);
  }

  /** Subtracts the second from the first. It takes the same operands as {@link #he_add}. */
  public static Column he_sub(Column left, Column right) {
    return EncryptedColumns.combine(BinaryOperation.SUBTRACT, left, right);
  }

  /**
   * Multiplies record by record. One operand may be plain. It takes one level, unless that is a
   * small integer.
   */
  public static Column he_mul(Column left, Column right) {
    return EncryptedColumns.combine(BinaryOperation.MULTIPLY, left, right);
  }

  /** Returns each record's dot product with public weights. It takes one level. */
  public static Column he_dot(double[] weights, Column... columns) {
    return EncryptedColumns.apply(
        "he_dot", RecordFunction.linear(weights.clone(), 0), List.of(columns));
  }

  /**
   * Applies a polynomial, whose coefficients start with the constant. Degree d takes 1 +
   * ceil(log2(d + 1)) levels.
   */
  public static Column he_poly(Column column, double... coefficients) {
    return EncryptedColumns.apply(
        "he_poly", RecordFunction.polynomial(coefficients.clone()), List.of(column));
  }

  /**
   * Applies the sigmoid, as a polynomial fitted over the column's bounds. The error bound includes
   * what that misses by.
   */
  public static Column he_sigmoid(Column column, int degree) {
    return EncryptedColumns.apply("he_sigmoid", RecordFunction.sigmoid(degree), List.of(column));
  }

  /**
   * Applies a polynomial that is near 1 above the threshold and near 0 below it. A higher degree
   * makes a sharper step. The error bound is from the hard comparison, so it is wide.
   */
  public static Column he_greater(Column column, double threshold, int degree) {
    return EncryptedColumns.apply(
        "he_greater", RecordFunction.step(threshold, degree), List.of(column));
  }

  /** Compares two columns of one row in the same way, record by record. */
  public static Column he_greater(Column left, Column right, int degree) {
    return he_greater(he_sub(left, right), 0, degree);
  }

  /**
   * Bootstraps, for 12 more levels. It needs the read option {@code bootstrap}, and takes minutes a
   * block.
   */
  public static Column he_refresh(Column column) {
    return EncryptedColumns.refresh(column);
  }
}
