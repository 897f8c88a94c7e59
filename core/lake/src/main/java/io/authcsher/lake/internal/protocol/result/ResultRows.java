package io.authcsher.lake.internal.protocol.result;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.protocol.value.Value;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's rows on their way to an application. A cell is null, a {@link Value}, or a clear value or
 * list of them.
 *
 * @param finishing what is left for the application to do with the numbers, if a query was compiled
 */
public record ResultRows(
    List<Heading> columns, List<@Nullable Object[]> rows, Instant made, @Nullable String finishing)
    implements Received {
  /** An encrypted column has no type. */
  public record Heading(String name, @Nullable ValueType type, boolean list) {
    public Heading {
      requireNonNull(name);
    }
  }

  /** Returns the encrypted values, row by row. */
  public List<Value> values() {
    return rows.stream()
        .flatMap(Arrays::stream)
        .filter(Value.class::isInstance)
        .map(Value.class::cast)
        .toList();
  }
}
