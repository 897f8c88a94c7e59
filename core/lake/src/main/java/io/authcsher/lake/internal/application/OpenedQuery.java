package io.authcsher.lake.internal.application;

import io.authcsher.lake.internal.codec.Format;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's verified sums and clear values, before the rest of its plan runs on them. */
public final class OpenedQuery {
  private final byte[] plan;
  private final List<OpenedInput> inputs;

  OpenedQuery(byte[] plan, List<OpenedInput> inputs) {
    this.plan = plan;
    this.inputs = inputs;
  }

  /** Returns the plan as the consumer encoded it. */
  public byte[] plan() {
    return plan;
  }

  public int inputs() {
    return inputs.size();
  }

  public long count(int input) {
    return inputOf(input).count();
  }

  /** Returns rows that hold their keys, and then an exact BigDecimal for each measure. */
  public Iterator<@Nullable Object[]> rows(int input) {
    return inputOf(input).rows();
  }

  private OpenedInput inputOf(int input) {
    if (input < 0 || input >= inputs.size()) {
      throw Format.PIECE.damaged();
    }
    return inputs.get(input);
  }
}
