package io.authcsher.lake.internal.consumer.arrange;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.ValueRange;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The records that a read asks for by key, in the order of the keys. */
public record Picks(int column, List<String> keys) {
  private static final int MAX_KEYS = 1_000_000;

  public static Picks of(Schema schema, @Nullable String key, List<String> keys) {
    Integer column = key != null ? Integer.valueOf(schema.idOf(key)) : schema.index();
    if (column == null
        || schema.column(column).role() == Column.Role.PROTECTED
        || !ValueRange.isOrdered(schema.column(column).type())) {
      throw new InvalidInputException(
          "The option 'keys' needs a clear column of neither floats nor bytes. Name one in the"
              + " option 'keyColumn'.");
    }
    if (keys.size() > MAX_KEYS) {
      throw new InvalidInputException(
          "A read takes at most a million keys. Use the option 'where', or several reads.");
    }
    return new Picks(column, keys);
  }

  /** Finds the keys that a file may hold, each with its place in the order. */
  public Function<DataFile, Map<Object, Integer>> candidates(Schema schema) {
    ValueType type = schema.column(column).type();
    NavigableMap<Object, Integer> ranks = new TreeMap<>(ValueRange::compare);
    for (String key : keys) {
      ranks.putIfAbsent(parse(schema.column(column), key), ranks.size());
    }
    return file -> {
      ValueRange range = file.range(schema, column).orElse(null);
      if (range == null || range.min() == null || range.max() == null) {
        return range == null ? ranks : Map.of();
      }
      Object min = Values.fromText(type, range.min());
      Object max = Values.fromText(type, range.max());
      return ValueRange.compare(min, max) > 0 ? ranks : ranks.subMap(min, true, max, true);
    };
  }

  private static Object parse(Column column, String key) {
    try {
      return Values.fromText(column.type(), key);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new InvalidInputException(
          "The key %s is not a value of column %s, whose type is %s. Correct the option 'keys'."
              .formatted(quote(key), quote(column.name()), column.type()));
    }
  }
}
