package io.authcsher.audit.internal.query;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.schema.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides from a record's clear values whether it counts, in which group, and with what weight. */
public final class Weighting {
  private static final int MAX_FACTORS = 16;
  private static final Set<ValueType.Kind> EXACT =
      EnumSet.of(
          ValueType.Kind.BYTE,
          ValueType.Kind.SHORT,
          ValueType.Kind.INT,
          ValueType.Kind.LONG,
          ValueType.Kind.DECIMAL);

  private final List<Field> columns;
  private final Predicate<List<@Nullable String>> filter;
  private final List<Integer> grouped;
  private final List<Integer> factors = new ArrayList<>();
  private BigDecimal constant = BigDecimal.ONE;

  public Weighting(List<Field> columns, StatedQuery query) {
    this.columns = columns;
    this.filter = query.where().isEmpty() ? row -> true : Filter.parse(columns, query.where());
    this.grouped =
        query.groupBy().stream().map(name -> positionOf(columns, name)).distinct().toList();
    Tokens weight = new Tokens(query.weight(), "weight");
    int count = 0;
    do {
      if (++count > MAX_FACTORS) {
        throw weight.expected("fewer factors");
      }
      addFactor(weight);
    } while (weight.accept("*"));
    weight.expectEnd();
  }

  public boolean chooses(List<@Nullable String> row) {
    return filter.test(row);
  }

  public List<@Nullable String> keyOf(List<@Nullable String> row) {
    return grouped.stream().map(row::get).toList();
  }

  /** Returns the record's weight times ten to the {@link #scale}. A NULL factor makes it zero. */
  public BigInteger weightOf(List<@Nullable String> row) {
    BigDecimal weight = constant;
    for (int column : factors) {
      String text = row.get(column);
      weight = weight.multiply(text == null ? BigDecimal.ZERO : new BigDecimal(text));
    }
    return weight.movePointRight(scale()).toBigIntegerExact();
  }

  public int scale() {
    return constant.scale()
        + factors.stream().mapToInt(column -> columns.get(column).type().scale()).sum();
  }

  public List<Field> keyFields() {
    return grouped.stream().map(columns::get).toList();
  }

  /** Returns the order of the groups' keys, in which NULL comes first. */
  public Comparator<List<@Nullable String>> order() {
    Comparator<List<@Nullable String>> order = Comparator.comparingInt(List::size);
    for (int at = 0; at < grouped.size(); at++) {
      int position = at;
      ValueType type = columns.get(grouped.get(at)).type();
      order =
          order.thenComparing(
              key -> key.get(position),
              Comparator.nullsFirst((a, b) -> comparable(type, a).compareTo(comparable(type, b))));
    }
    return order;
  }

  static int positionOf(List<Field> columns, String name) {
    List<String> names = columns.stream().map(Field::name).toList();
    if (names.stream().noneMatch(name::equalsIgnoreCase)) {
      throw new InvalidInputException(
          "%s is not a clear column, and only those can filter, group or weigh. The dataset has %s."
              .formatted(quote(name), names.isEmpty() ? "none" : quoteAll(names)));
    }
    return Schema.indexOf(names, name);
  }

  /** Exact numbers compare with any number, and bytes as their Base64. */
  @SuppressWarnings("unchecked") // Both sides have one type.
  static Comparable<Object> comparable(ValueType type, String text) {
    Object value =
        EXACT.contains(type.kind())
            ? Values.parseDecimal(text)
            : type.isNumeric() ? Values.fromText(type, text) : text;
    // Adding zero makes the negative zero positive.
    return (Comparable<Object>)
        (type.isFloatingPoint() ? (Object) (((Number) value).doubleValue() + 0.0) : value);
  }

  private void addFactor(Tokens weight) {
    String number = weight.number().orElse(null);
    if (number != null) {
      if (number.length() > ValueType.MAX_PRECISION) {
        throw weight.expected("a shorter number, which ends");
      }
      constant = constant.multiply(new BigDecimal(number));
      return;
    }
    int column = positionOf(columns, weight.name());
    if (!EXACT.contains(columns.get(column).type().kind())) {
      throw new InvalidInputException(
          "Column %s cannot be a weight, since it is not an integer or a decimal. Cast it before writing."
              .formatted(quote(columns.get(column).name())));
    }
    factors.add(column);
  }
}
