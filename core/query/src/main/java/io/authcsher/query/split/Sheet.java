package io.authcsher.query.split;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects the clear values that travel with a fragment's rows, and the columns read from them. */
final class Sheet {
  /** Each fragment numbers its columns from its own multiple of this. */
  private static final int COLUMNS_PER_FRAGMENT = 1 << 20;

  private record Source(Type type, List<Reading> readings) {}

  private final int fragment;
  private final int variants;
  private final Map<Expression, Integer> keys = new LinkedHashMap<>();
  private final Map<Source, Column> columns = new LinkedHashMap<>();

  Sheet(int fragment, int variants) {
    this.fragment = fragment;
    this.variants = variants;
  }

  static void requireOpenable(Expression expression) {
    if (expression.type().equals(Type.OTHER)) {
      throw Refusal.of(
          Sql.of(expression),
          "a result cannot have its type",
          "Cast it to a number, a date or text.");
    }
  }

  List<Expression> keys() {
    return List.copyOf(keys.keySet());
  }

  /** Makes a clear expression travel with each row, once however often it is asked for. */
  Reading key(Expression clear) {
    requireOpenable(clear);
    return new Reading.Key(keys.computeIfAbsent(clear, absent -> keys.size()));
  }

  /** Returns the column that has an expression's value, given how each variant reads it. */
  Column column(Expression meaning, IntFunction<Reading> reading) {
    requireOpenable(meaning);
    return columns.computeIfAbsent(
        new Source(meaning.type(), IntStream.range(0, variants).mapToObj(reading).toList()),
        absent ->
            new Column(
                fragment * COLUMNS_PER_FRAGMENT + columns.size(),
                Sql.of(meaning),
                meaning.type(),
                true));
  }

  /** Returns the column of another's margin, or null if that has no sum. */
  @Nullable Column marginOf(Column noised) {
    List<Reading> readings =
        columns.entrySet().stream()
            .filter(entry -> entry.getValue().equals(noised))
            .flatMap(entry -> entry.getKey().readings.stream())
            .toList();
    return readings.stream()
            .allMatch(each -> each instanceof Reading.Key || each instanceof Reading.Constant)
        ? null
        : column(
            new Column(noised.id(), noised.name(), Type.DOUBLE, true),
            variant -> new Reading.Margin(readings.get(variant)));
  }

  Column keyColumn(Expression clear) {
    return column(clear, variant -> key(clear));
  }

  Relation.Opened opened(boolean neverEmpty) {
    List<List<Reading>> readings = new ArrayList<>();
    for (int variant = 0; variant < variants; variant++) {
      int position = variant;
      readings.add(columns.keySet().stream().map(source -> source.readings.get(position)).toList());
    }
    return new Relation.Opened(
        fragment, keys.size(), List.copyOf(columns.values()), readings, neverEmpty);
  }
}
