package io.authcsher.lake.internal.table.schema;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A test of records by their clear values, which it is given in the order of its columns. */
public record RecordFilter(List<Integer> columns, Predicate<@Nullable Object[]> test) {
  public static final RecordFilter ALL = new RecordFilter(List.of(), values -> true);

  public static RecordFilter on(
      Schema schema, String clearColumn, Predicate<@Nullable Object> test) {
    int id = schema.idOf(clearColumn);
    if (schema.column(id).encoding() != null) {
      throw new InvalidInputException(
          "Column %s is protected, so records cannot be chosen by it. Filter on a clear column."
              .formatted(quote(clearColumn)));
    }
    return new RecordFilter(List.of(id), values -> test.test(values[0]));
  }
}
