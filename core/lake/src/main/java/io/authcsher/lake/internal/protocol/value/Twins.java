package io.authcsher.lake.internal.protocol.value;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * A column, or an aggregate of one, from a read that named no precision. It opens from its exact
 * twin, as doubles. Aggregates keep both twins, and every other operation takes the approximate
 * one.
 *
 * @param approximate absent where nothing more can be computed from the value
 */
public record Twins(Value exact, @Nullable Value approximate) implements Value {
  public Twins {
    if (!isIn(true, exact) || (approximate != null && !isIn(false, approximate))) {
      throw new IllegalArgumentException("twins are one BGV value and one CKKS value");
    }
  }

  /** Returns the exact twin's lineage, since opening decrypts nothing else. */
  @Override
  public Lineage lineage() {
    return requireNonNull(exact.lineage());
  }

  /** Returns the approximate twin of twins, and any other value as it is. */
  public static Value toCompute(Value value) {
    if (!(value instanceof Twins twins)) {
      return value;
    }
    if (twins.approximate == null) {
      throw new InvalidInputException(
          "This aggregate is final. Only results of he_sum can be added or aggregated again:"
              + " compute before aggregating, or after opening.");
    }
    return twins.approximate;
  }

  private static boolean isIn(boolean exact, Value value) {
    Lineage lineage = value.lineage();
    return !(value instanceof Twins) && lineage != null && lineage.exact() == exact;
  }
}
