package io.authcsher.audit.internal.query;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses a condition in a small part of SQL. It is ours and not Spark's, so that a receipt means
 * the same on every machine and in every year, and checking one needs no cluster.
 */
final class Filter {
  private static final int MAX_NESTING = 64;

  // SQL's three truth values are ordered so that AND is the minimum and OR the maximum.
  private static final int FALSE = -1;
  private static final int UNKNOWN = 0;
  private static final int TRUE = 1;

  private static final Map<String, IntPredicate> COMPARISONS =
      Map.of(
          "=", order -> order == 0,
          "<>", order -> order != 0,
          "!=", order -> order != 0,
          "<", order -> order < 0,
          "<=", order -> order <= 0,
          ">", order -> order > 0,
          ">=", order -> order >= 0);

  private interface Truth {
    int of(List<@Nullable String> row);
  }

  private final List<Field> columns;
  private final Tokens tokens;

  private Filter(List<Field> columns, String text) {
    this.columns = columns;
    this.tokens = new Tokens(text, "filter");
  }

  static Predicate<List<@Nullable String>> parse(List<Field> columns, String text) {
    Filter parser = new Filter(columns, text);
    Truth truth = parser.anyOf(0);
    parser.tokens.expectEnd();
    return row -> truth.of(row) == TRUE;
  }

  private Truth anyOf(int depth) {
    return any(separated("OR", () -> all(separated("AND", () -> condition(depth)))));
  }

  private Truth condition(int depth) {
    if (depth > MAX_NESTING) {
      throw tokens.expected("less nesting");
    }
    if (tokens.accept("NOT")) {
      return not(condition(depth + 1));
    }
    if (tokens.accept("(")) {
      Truth inner = anyOf(depth + 1);
      tokens.expect(")");
      return inner;
    }
    int column = Weighting.positionOf(columns, tokens.name());
    if (tokens.accept("IS")) {
      boolean wanted = !tokens.accept("NOT");
      tokens.expect("NULL");
      return row -> (row.get(column) == null) == wanted ? TRUE : FALSE;
    }
    return tokens.accept("NOT") ? not(test(column)) : test(column);
  }

  private Truth test(int column) {
    if (tokens.accept("IN")) {
      tokens.expect("(");
      Truth truth = any(separated(",", () -> comparison(column, "=")));
      tokens.expect(")");
      return truth;
    }
    if (tokens.accept("BETWEEN")) {
      Truth above = comparison(column, ">=");
      tokens.expect("AND");
      return all(List.of(above, comparison(column, "<=")));
    }
    for (String symbol : COMPARISONS.keySet()) {
      if (tokens.accept(symbol)) {
        return comparison(column, symbol);
      }
    }
    throw tokens.expected("a comparison, IN, BETWEEN or IS NULL");
  }

  private Truth comparison(int column, String symbol) {
    ValueType type = columns.get(column).type();
    IntPredicate holds = requireNonNull(COMPARISONS.get(symbol));
    Comparable<Object> literal;
    try {
      literal = Weighting.comparable(type, tokens.literal(!type.isNumeric()));
    } catch (IllegalArgumentException | DateTimeException e) {
      throw tokens.expected(
          "a " + type + " for column " + quote(columns.get(column).name()) + ", which ends");
    }
    return row -> {
      String text = row.get(column);
      return text == null
          ? UNKNOWN
          : holds.test(Weighting.comparable(type, text).compareTo(literal)) ? TRUE : FALSE;
    };
  }

  private List<Truth> separated(String separator, Supplier<Truth> part) {
    List<Truth> parts = new ArrayList<>();
    do {
      parts.add(part.get());
    } while (tokens.accept(separator));
    return parts;
  }

  private static Truth any(List<Truth> parts) {
    return row -> parts.stream().mapToInt(part -> part.of(row)).max().orElseThrow();
  }

  private static Truth all(List<Truth> parts) {
    return row -> parts.stream().mapToInt(part -> part.of(row)).min().orElseThrow();
  }

  private static Truth not(Truth truth) {
    return row -> -truth.of(row);
  }
}
