package io.authcsher.query.plan;

import java.util.List;

/**
 * A function or a subplan that only Spark understands. Equal handles compute equal results. A
 * handle stays with the consumer, and cannot be encoded.
 */
public interface Handle {
  /** Returns its SQL for messages, given that of its operands. */
  String describe(List<String> operands);
}
