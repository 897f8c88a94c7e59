package io.authcsher.cli.input.text;

import io.authcsher.lake.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Holds what is known of a column before its cells are read.
 *
 * @param isKey true if records are told apart by it, so that it may be text
 * @param declared the type that the user gave it
 * @param stored the table's column of that name
 */
record ColumnRequest(
    String name,
    int position,
    boolean isKey,
    @Nullable ValueType declared,
    @Nullable StoredColumn stored) {
  /** Returns the type that its cells should fit, or null if they decide it. */
  @Nullable ValueType expected() {
    return declared != null || stored == null || stored.takesAnyType()
        ? declared
        : stored.field().type();
  }
}
