package io.authcsher.spark;

import io.authcsher.dataflow.DataflowClient;
import io.authcsher.spark.internal.companions.DataflowJob;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Runs a compiled method over a DataFrame in executors, which hold no key. */
public final class Dataflow {
  /** The column of this name holds the inputs from {@link DataflowClient#encrypt}. */
  public static final String INPUT = DataflowJob.INPUT;

  /**
   * The column of this name takes the inputs' place, and holds results for {@link
   * DataflowClient#open}.
   */
  public static final String RESULT = DataflowJob.RESULT;

  private Dataflow() {}

  /**
   * Runs the program on each row's input. Other columns pass through. Every evaluation of a row
   * uses up one of its input's attempts, so allow some for retries, and store the result before
   * using it twice.
   *
   * @param stored null for a program without stored parameters
   * @param module the URL of the owner's trusted module
   */
  public static Dataset<Row> run(
      Dataset<Row> inputs, byte[] program, byte @Nullable [] stored, String module) {
    return DataflowJob.run(inputs, program, stored, module);
  }
}
