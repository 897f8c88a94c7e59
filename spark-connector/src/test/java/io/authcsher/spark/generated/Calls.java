package io.authcsher.spark.generated;

import static io.authcsher.spark.generated.Field.formatted;
import static java.util.stream.Collectors.joining;

import io.authcsher.spark.generated.Field.Kind;
import java.util.List;

/** Makes aggregate and window functions whose results do not depend on the order of the rows. */
record Calls(Draft draft, Source source) {
  Field aggregate() {
    Dice dice = draft.dice();
    Scalars scalars = new Scalars(draft, source);
    Field call =
        switch (dice.any(
            "sum", "sum", "sum", "sum", "avg", "count", "count", "count_if", "extreme", "other")) {
          case "sum" -> filtered("sum(%s)", Kind.EXACT, scalars.number());
          // An average of integers is a double, which may be compared but not added up.
          case "avg" -> filtered("avg(%s)", Kind.DOUBLE, scalars.number());
          case "count" ->
              filtered(dice.any("count(*)", "count(%s)"), Kind.EXACT, draft.anyField(source));
          case "count_if" -> formatted("count_if(%s)", Kind.EXACT, scalars.condition());
          case "extreme" -> {
            Field field = draft.pick(source, any -> true).orElseThrow();
            draft.spendOnEachValueOf(List.of(field));
            yield filtered(dice.any("min(%s)", "max(%s)"), field.kind(), field);
          }
          default -> other(draft.number(source));
        };
    if (call.origin() == Field.Origin.AGGREGATED) {
      draft.has(Shape.AGGREGATE_OF_AGGREGATE);
    }
    return call.aggregated();
  }

  /**
   * Returns a function over rows with those columns. Where ties could matter it sorts by all of
   * them, so that only equal rows tie.
   */
  Field window(List<Field> columns) {
    draft.has(Shape.WINDOW);
    Dice dice = draft.dice();
    Field value = draft.number(new Source("", "", List.of(columns)));
    String partition = dice.oneIn(3) ? "" : "PARTITION BY " + columns.get(0).sql() + " ";
    String order =
        "ORDER BY "
            + columns.get(dice.between(0, columns.size() - 1)).sql()
            + dice.any("", " DESC", " NULLS LAST");
    String total = order + ", " + columns.stream().map(Field::sql).collect(joining(", "));
    String call =
        dice.any(
            "rank() OVER (%2$s%3$s)",
            "dense_rank() OVER (%2$s%3$s)",
            "sum(%1$s) OVER (%2$s)",
            "sum(%1$s) OVER (%2$s%3$s)",
            "count(%1$s) OVER (%2$s%3$s)",
            "max(%1$s) OVER (%2$s)",
            "row_number() OVER (%2$s%4$s)",
            "ntile(3) OVER (%2$s%4$s)",
            "lag(%1$s) OVER (%2$s%4$s)",
            "lead(%1$s, 2, 0) OVER (%2$s%4$s)",
            "first_value(%1$s) IGNORE NULLS OVER (%2$s%4$s)",
            "sum(%1$s) OVER (%2$s%4$s ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)");
    return Field.computed(call.formatted(value.sql(), partition, order, total), Kind.EXACT, value);
  }

  private Field other(Field number) {
    draft.spendOnEachValueOf(List.of(number));
    // The offset keeps the last bits of a variance from deciding how it is rounded.
    return switch (draft.dice().any("distinct", "distinct", "median", "variance")) {
      case "distinct" ->
          filtered(draft.dice().any("count(DISTINCT %s)", "sum(DISTINCT %s)"), Kind.EXACT, number);
      case "median" ->
          formatted(draft.dice().any("median(%s)", "percentile(%s, 0.25)"), Kind.DOUBLE, number);
      default -> formatted("round(var_pop(%s) + 1.23e-6, 2)", Kind.DOUBLE, number);
    };
  }

  private Field filtered(String call, Kind kind, Field argument) {
    if (!draft.dice().oneIn(5)) {
      return formatted(call, kind, argument);
    }
    Scalars scalars = new Scalars(draft, source);
    Field test = draft.dice().oneIn(2) ? scalars.condition() : scalars.clearTest();
    return formatted(call + " FILTER (WHERE %2$s)", kind, argument, test);
  }
}
