package io.authcsher.lake.internal.table.encoding;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Codec;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The declared categories of a protected column, or the edges of its buckets. Each record gets a
 * protected bit for each bin, by which it can be filtered and grouped.
 *
 * @param values as text, in the order in which they were added. An edge is the least value of the
 *     bucket above it. A file knows as many of the first as the table had when it was written.
 * @param compact true for texts that get no such bits, and are stored as their number alone. A list
 *     that is too long for them always is. Older files may still have bits, which nothing reads.
 */
public record Bins(boolean buckets, List<String> values, boolean compact) {
  static final int MAX_VALUES = 256;
  private static final int MAX_TEXTS = 16_384;
  private static final int MAX_TEXT = 256;

  public static final Codec<Bins> CODEC =
      Codec.object(
          (bins, out) ->
              out.put("buckets", BOOLEAN, bins.buckets)
                  .put("values", list(TEXT), bins.values)
                  .optional("compact", BOOLEAN, bins.compact ? true : null),
          in ->
              new Bins(
                  in.get("buckets", BOOLEAN),
                  in.get("values", list(TEXT)),
                  in.getOrDefault("compact", BOOLEAN, false)));

  public Bins {
    values = List.copyOf(values);
    compact = compact || values.size() > MAX_VALUES;
    if (values.isEmpty() || values.size() > (buckets ? MAX_VALUES : MAX_TEXTS)) {
      throw new IllegalArgumentException("too many bins, or none");
    }
  }

  /** Returns the declared categories or buckets, or null if neither is declared. */
  public static @Nullable Bins declared(
      Field field,
      @Nullable List<String> categories,
      @Nullable List<String> edges,
      boolean compact,
      ZoneId zone) {
    if (compact && (categories == null || !field.type().equals(ValueType.STRING))) {
      throw new InvalidInputException(
          "The option %s is for a text column, and goes with the option %s. Add that, or remove it."
              .formatted(quote("compact." + field.name()), quote("categories." + field.name())));
    }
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
        || given.size() > (type.isNumeric() ? MAX_VALUES : MAX_TEXTS)
        || given.stream().anyMatch(text -> text.length() > MAX_TEXT)) {
      throw new InvalidInputException(
          "The option %s takes 1 to 256 values, or for text up to 16,384, each of at most 256 characters."
              .formatted(option));
    }
    try {
      Stream<Object> values =
          given.stream().map(text -> Values.fromUser(type, text, zone)).distinct();
      if (!given.stream()
          .map(text -> Values.fromUser(type, text, zone))
          .allMatch(
              value ->
                  Values.fits(type, value)
                      && (!type.isFloatingPoint()
                          || Double.isFinite(((Number) value).doubleValue())))) {
        throw new IllegalArgumentException("not of the type");
      }
      return new Bins(
          edges != null,
          (edges == null ? values : values.sorted(Comparator.comparing(Values::toDecimal)))
              .map(Values::toText)
              .toList(),
          compact);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new InvalidInputException(
          "The option %s must list values of the column's type, %s, with commas between them."
              .formatted(option, type));
    }
  }

  public int count() {
    return values.size() + (buckets ? 1 : 0);
  }

  /** Returns how many protected bits a new record gets. */
  public int indicators() {
    return compact ? 0 : count();
  }

  /** Returns the categories in their order, or the edges by size. */
  public List<Object> typed(ValueType type) {
    Stream<Object> typed = values.stream().map(text -> Values.fromText(type, text));
    return (buckets ? typed.sorted(Comparator.comparing(Values::toDecimal)) : typed).toList();
  }

  /** Returns each edge's rank by size. */
  public List<Integer> ranks(ValueType type) {
    List<Object> sorted = typed(type);
    return values.stream().map(text -> sorted.indexOf(Values.fromText(type, text))).toList();
  }

  /** Returns these bins, followed by those of the others that are new. */
  public Bins and(Bins more, Field field) {
    Set<Object> known = Set.copyOf(typed(field.type()));
    List<String> all = new ArrayList<>(values);
    more.values.stream()
        .filter(text -> !known.contains(Values.fromText(field.type(), text)))
        .forEach(all::add);
    int most = field.type().isNumeric() ? MAX_VALUES : MAX_TEXTS;
    if (more.buckets != buckets || all.size() > most) {
      throw new InvalidInputException(
          "Column %s has %s, and can have at most %s of those and none of the other kind. Change the option."
              .formatted(quote(field.name()), buckets ? "bucket edges" : "categories", most));
    }
    return new Bins(buckets, all, compact || more.compact);
  }

  public boolean isExtensionOf(Bins old) {
    return buckets == old.buckets
        && (compact || !old.compact)
        && Collections.indexOfSubList(values, old.values) == 0;
  }

  /** Returns a function that gives a value's bin. */
  public ToIntFunction<Object> finder(Field field) {
    List<Object> typed = typed(field.type());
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
    Map<Object, Integer> bins = new TreeMap<>(order);
    typed.forEach(value -> bins.put(value, bins.size()));
    return value ->
        Optional.ofNullable(bins.get(value))
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "Column %s holds a value that is not among its categories. Correct the data, or have the table's owner add it with the option %s."
                            .formatted(quote(field.name()), quote("categories." + field.name()))));
  }
}
