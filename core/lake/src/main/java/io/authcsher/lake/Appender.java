package io.authcsher.lake;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds records to one table, a commit at a time, without reading its log again. It is thread-safe.
 */
public interface Appender {
  /** Takes a value for each of the table's columns, and returns once the record is durable. */
  void append(@Nullable Object... record);

  /** Commits all of the records or none. */
  void appendAll(List<@Nullable Object[]> records);
}
