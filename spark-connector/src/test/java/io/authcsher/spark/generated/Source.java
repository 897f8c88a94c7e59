package io.authcsher.spark.generated;

import java.util.List;
import java.util.function.Predicate;

/**
 * The text that follows FROM.
 *
 * @param table the stored table that it starts with, or ""
 * @param sides the fields of each relation that it joins
 */
record Source(String sql, String table, List<List<Field>> sides) {
  static Source of(Table table) {
    return new Source(
        table.name(), table.name(), List.of(table.columns().stream().map(Field::of).toList()));
  }

  /** Gives an alias to a single relation that has none yet. */
  Source as(String alias) {
    return new Source(
        sql + " " + alias,
        table,
        List.of(fields().stream().map(field -> field.named(alias + "." + field.sql())).toList()));
  }

  List<Field> fields() {
    return sides.stream().flatMap(List::stream).toList();
  }

  List<Field> fields(Predicate<Field> wanted) {
    return fields().stream().filter(wanted).toList();
  }
}
