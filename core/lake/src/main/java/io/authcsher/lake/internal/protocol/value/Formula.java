package io.authcsher.lake.internal.protocol.value;

import java.io.Serializable;
import java.util.List;

/** A function of some columns of a record, in CKKS. It holds nothing secret. */
public interface Formula extends Serializable {
  /** Returns how many multiplications in a row it takes, if no input allows NULL. */
  int depth();

  /** Computes the same function of plain numbers, whose columns have those bounds. */
  double at(double[] record, double[] lows, double[] highs);

  /**
   * Computes the formula. It may leave anything in the slots that hold no record, as long as {@link
   * Operand#idle} says what.
   */
  Operand evaluate(Circuit he, List<Operand> inputs);
}
