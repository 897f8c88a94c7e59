package io.authcsher.lake;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Retrieves protected columns as ciphertexts and computes on them, without learning a value. It
 * takes the same read options as the Spark connector.
 *
 * <p>Operations follow SQL's rules for NULL. Every result carries the seals of its operands and a
 * bound on its error, and one that could overflow or needs more depth than was read throws an
 * {@link InvalidInputException}.
 *
 * <p>Unless a read names a precision, its columns and their aggregates open exactly, and all else
 * is approximate. It then retrieves each column in both forms, so naming a precision is quicker.
 */
public abstract class Consumer {
  /** Programs get instances from the library, and do not extend this class. */
  protected Consumer() {}

  /**
   * Returns the table's blocks, with those columns. They can be opened once the stream ends or is
   * closed.
   */
  public abstract Stream<Block> read(
      String table, List<String> columns, Map<String, String> options);

  /** Reads only the records whose value in a clear column, which may be null, passes the test. */
  public abstract Stream<Block> read(
      String table,
      List<String> columns,
      Map<String, String> options,
      String clearColumn,
      Predicate<@Nullable Object> test);

  /** Adds two columns of one block record by record, or adds two sums. */
  public abstract Encrypted add(Encrypted a, Encrypted b);

  /** The list holds one public number for all records, or one for each. */
  public abstract Encrypted add(Encrypted a, List<? extends @Nullable Number> numbers);

  /**
   * Subtracts the second from the first. It takes the same operands as {@link #add(Encrypted,
   * Encrypted)}.
   */
  public abstract Encrypted subtract(Encrypted a, Encrypted b);

  /** Multiplies two columns of one block record by record. It takes one level. */
  public abstract Encrypted multiply(Encrypted a, Encrypted b);

  /** The list holds one public number for all records, or one for each. */
  public abstract Encrypted multiply(Encrypted a, List<? extends @Nullable Number> numbers);

  /** Returns each record's dot product with public weights. It takes one level. */
  public abstract Encrypted dot(double[] weights, List<Encrypted> columns);

  /** Applies a polynomial, whose coefficients start with the constant. */
  public abstract Encrypted polynomial(Encrypted x, double... coefficients);

  /**
   * Applies the sigmoid, as a polynomial fitted over the column's bounds. The error bound includes
   * what that misses by.
   */
  public abstract Encrypted sigmoid(Encrypted x, int degree);

  /**
   * Applies a polynomial that is near 1 above the threshold and near 0 below it. A higher degree
   * makes a sharper step. The error bound is from the hard comparison, so it is wide.
   */
  public abstract Encrypted greater(Encrypted x, double threshold, int degree);

  /** Compares two columns of one block in the same way, record by record. */
  public abstract Encrypted greater(Encrypted a, Encrypted b, int degree);

  /** Bootstraps a block that was read with the option {@code bootstrap}, which takes minutes. */
  public abstract Encrypted refresh(Encrypted x);

  /** Adds up the blocks. The application learns the total and the count, and no record's part. */
  public abstract Encrypted sum(Stream<Encrypted> blocks);

  /** Returns the encrypted count of the records that are not NULL. */
  public abstract Encrypted count(Stream<Encrypted> blocks);

  /** Returns the average. The application does the division, and so also learns the count. */
  public abstract Encrypted average(Stream<Encrypted> blocks);

  /** Returns the variance of a sample, as in SQL. It takes one level. */
  public abstract Encrypted variance(Stream<Encrypted> blocks);
}
