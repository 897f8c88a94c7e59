package io.authcsher.lake;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Verified numbers, rounded so that they show no digit that is only noise.
 *
 * @param values one for each record of a block, or one for an aggregate; null for NULL. Counts are
 *     longs, records and sums read with precision=exact are BigDecimals, and all others doubles.
 * @param errorBound the most that any of them differs from the true one, whatever the keeper did
 */
public record Answer(Kind kind, List<@Nullable Number> values, double errorBound) {
  public enum Kind {
    RECORDS,
    SUM,
    COUNT,
    AVERAGE,
    VARIANCE
  }

  /** Returns the number of an aggregate. */
  public @Nullable Number value() {
    if (kind == Kind.RECORDS) {
      throw new IllegalStateException("a block has a value for each record: use values()");
    }
    return values.get(0);
  }
}
