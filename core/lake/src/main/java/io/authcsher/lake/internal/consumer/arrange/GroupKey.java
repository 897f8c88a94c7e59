package io.authcsher.lake.internal.consumer.arrange;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values of the grouping columns, in their order. */
public record GroupKey(@Nullable Object[] values) {
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GroupKey key && Arrays.deepEquals(values, key.values);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(values);
  }
}
