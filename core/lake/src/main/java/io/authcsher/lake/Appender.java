package io.authcsher.lake;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds records to one table, a commit at a time, without reading its log again. It is thread-safe.
 */
public abstract class Appender {
  /** Programs get instances from the library, and do not extend this class. */
  protected Appender() {}

  /** Takes a value for each of the table's columns, and returns once the record is durable. */
  public abstract void append(@Nullable Object... record);

  /** Commits all of the records or none. */
  public abstract void appendAll(List<@Nullable Object[]> records);
}
