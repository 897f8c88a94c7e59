package io.authcsher.lake.internal.kernel.query;

import io.authcsher.lake.ValueType;
import java.math.BigInteger;

/**
 * One task's rows of a {@link QueryInput}, which the engine gives one at a time. A row starts with
 * a file's number and a record's position for each table of a join. The keys follow, and then the
 * clear values that the sums use.
 */
public interface InputRows {
  /**
   * Returns the column of a side's file, which is NULL if an outer join found no record there. That
   * of its record is next.
   */
  static int fileColumn(int side) {
    return 2 * side;
  }

  static int firstKey(int sides) {
    return fileColumn(sides);
  }

  /**
   * Moves to the first or the next row. It returns false after the last, however often it is asked.
   */
  boolean next();

  boolean isNullAt(int column);

  /**
   * Returns a boolean, an integer, a date, a time, or the unscaled number of a decimal of up to 18
   * digits.
   */
  long longAt(int column, ValueType type);

  /** Returns a float or a double, or the double that is nearest to a decimal. */
  double doubleAt(int column, ValueType type);

  /** Returns the unscaled number of a decimal of any precision. */
  BigInteger unscaledAt(int column, ValueType type);

  /** Returns bytes, or text in UTF-8. */
  byte[] bytesAt(int column, ValueType type);
}
