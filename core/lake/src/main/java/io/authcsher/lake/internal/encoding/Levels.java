package io.authcsher.lake.internal.encoding;

import static io.authcsher.lake.internal.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.codec.Codecs.list;
import static io.authcsher.lake.internal.codec.Text.quote;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.codec.Codec;
import io.authcsher.lake.internal.format.ValueRange;
import java.time.DateTimeException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The declared categories of a protected column, or the edges of its buckets. Each record gets a
 * hidden bit for each level, by which it can be filtered and grouped.
 *
 * @param values as text. An edge is the least value of the bucket above it.
 */
public record Levels(boolean buckets, List<String> values) {
  static final int MAX_VALUES = 256;
  private static final int MAX_TEXT = 256;

  public static final Codec<Levels> CODEC =
      Codec.object(
          (levels, out) ->
              out.put("buckets", BOOLEAN, levels.buckets).put("values", list(TEXT), levels.values),
          in -> new Levels(in.get("buckets", BOOLEAN), in.get("values", list(TEXT))));

  public Levels {
    values = List.copyOf(values);
    if (values.isEmpty() || values.size() > MAX_VALUES) {
      throw new IllegalArgumentException("a column has 1 to 256 levels");
    }
  }

  /** Null if neither is declared. */
  public static @Nullable Levels declared(
      Field field, @Nullable List<String> categories, @Nullable List<String> edges) {
    List<String> given = categories != null ? categories : edges;
    if (given == null) {
      return null;
    }
    ValueType type = field.type();
    String option = quote((categories != null ? "categories." : "buckets.") + field.name());
    boolean fits = categories != null ? edges == null && !type.isFloatingPoint() : type.isNumeric();
    if (!fits || type.kind() == ValueType.Kind.BINARY || type.equals(ValueType.BOOLEAN)) {
      throw new InvalidInputException(
          "The option %s does not suit that column. Text takes categories, floats take buckets, other numbers and dates take either, and booleans need neither."
              .formatted(option));
    }
    if (given.isEmpty()
        || given.size() > MAX_VALUES
        || given.stream().anyMatch(text -> text.length() > MAX_TEXT)) {
      throw new InvalidInputException(
          "The option %s takes 1 to 256 values, each of at most 256 characters.".formatted(option));
    }
    try {
      Stream<Object> values = given.stream().map(text -> Values.fromText(type, text)).distinct();
      if (!given.stream()
          .map(text -> Values.fromText(type, text))
          .allMatch(
              value ->
                  Values.fits(type, value)
                      && (!type.isFloatingPoint()
                          || Double.isFinite(((Number) value).doubleValue())))) {
        throw new IllegalArgumentException("not of the type");
      }
      return new Levels(
          edges != null,
          (edges == null ? values : values.sorted(Comparator.comparing(Values::toDecimal)))
              .map(Values::toText)
              .toList());
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new InvalidInputException(
          "The option %s must list values of the column's type, %s, with commas between them."
              .formatted(option, type));
    }
  }

  public int count() {
    return values.size() + (buckets ? 1 : 0);
  }

  /** Gives a value's level. */
  public ToIntFunction<Object> finder(Field field) {
    List<Object> typed = values.stream().map(text -> Values.fromText(field.type(), text)).toList();
    Comparator<Object> order =
        field.type().isFloatingPoint()
            ? Comparator.comparingDouble(value -> ((Number) value).doubleValue() + 0.0)
            : ValueRange::compare;
    if (buckets) {
      return value -> {
        int found = Collections.binarySearch(typed, value, order);
        return found >= 0 ? found + 1 : -found - 1;
      };
    }
    Map<Object, Integer> levels = new TreeMap<>(order);
    typed.forEach(value -> levels.put(value, levels.size()));
    return value ->
        Optional.ofNullable(levels.get(value))
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "Column %s holds a value that is not among its categories. Correct the data, or write a new table with it in the option %s."
                            .formatted(quote(field.name()), quote("categories." + field.name()))));
  }
}
