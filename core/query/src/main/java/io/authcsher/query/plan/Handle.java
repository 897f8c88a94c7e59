package io.authcsher.query.plan;

import java.util.List;

/**
 * A function or a subplan that only Spark understands. Equal handles compute equal results. A
 * handle stays with the consumer, and cannot be encoded.
 */
public interface Handle {
  /** Returns its SQL for messages, given that of its operands. */
  String describe(List<String> operands);

  /** Returns true if the function fails for some operands, as a cast does in ANSI mode. */
  default boolean mayFail() {
    return false;
  }

  /** Returns false if its failures cannot be caught, since Spark does not run it row by row. */
  default boolean canBeTried() {
    return true;
  }

  /** Returns true for an equality that has operands on both of its sides, as a join's key has. */
  default boolean equatesOperands() {
    return false;
  }
}
