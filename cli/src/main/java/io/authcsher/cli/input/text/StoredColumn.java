package io.authcsher.cli.input.text;

import io.authcsher.lake.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Describes a column of the table that a file is added to.
 *
 * @param isKey true if records are told apart by it: it is clear, or has categories
 * @param takesAnyType true if it is clear and has held only NULLs
 * @param keys reads the values that it holds, if it is a key
 */
public record StoredColumn(
    Field field, boolean isKey, boolean takesAnyType, Supplier<Stream<Object>> keys) {
  public static Optional<StoredColumn> named(List<StoredColumn> columns, String name) {
    return columns.stream().filter(each -> each.field.name().equalsIgnoreCase(name)).findFirst();
  }
}
