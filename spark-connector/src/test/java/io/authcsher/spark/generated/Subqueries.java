package io.authcsher.spark.generated;

import io.authcsher.spark.generated.Field.Kind;
import java.util.ArrayList;
import java.util.List;

/** Makes expressions that hold a query, for a row of the outer source. */
record Subqueries(Draft draft, Sources sources, Source outer) {
  Field test() {
    Dice dice = draft.dice();
    Shape shape =
        dice.any(Shape.SCALAR_SUBQUERY, Shape.IN_SUBQUERY, Shape.NOT_IN_SUBQUERY, Shape.EXISTS);
    draft.has(shape);
    Field value =
        dice.oneIn(2)
            ? draft.number(outer)
            : draft.pick(outer, Field::isExact).orElseGet(() -> draft.number(outer));
    if (shape == Shape.SCALAR_SUBQUERY) {
      return Field.formatted(
          dice.any("%s > %s", "%s <= %s", "%2$s = 0", "%2$s IS NULL"),
          Kind.FLAG,
          value,
          scalar(dice.oneIn(2)));
    }
    Source inner = sources.any();
    String sql;
    if (shape == Shape.EXISTS) {
      String having = dice.oneIn(5) ? having(inner) : "";
      sql =
          "%sEXISTS (SELECT 1 %s%s)"
              .formatted(dice.any("", "NOT "), rows(inner, !dice.oneIn(5)), having);
    } else {
      Field listed = draft.pick(inner, Field::isExact).orElseGet(() -> draft.number(inner));
      String groups = dice.oneIn(4) ? " GROUP BY " + listed.sql() + having(inner) : "";
      sql =
          "%s %s (SELECT %s %s%s)"
              .formatted(
                  value.sql(),
                  shape == Shape.IN_SUBQUERY ? "IN" : "NOT IN",
                  listed.sql(),
                  rows(inner, dice.oneIn(3)),
                  groups);
    }
    return Field.computed("(" + sql + ")", Kind.FLAG, value, draft.anyField(inner));
  }

  /** Returns a number. A count must be zero, and not NULL, for an outer row without a match. */
  Field scalar(boolean correlated) {
    draft.has(Shape.SCALAR_SUBQUERY);
    Source inner = sources.any();
    String call =
        draft
            .dice()
            .any(
                "sum(%s)",
                "avg(%s)",
                "count(*)",
                "count(%s)",
                "max(%s)",
                "coalesce(sum(%s), 0)",
                "count_if(%s > 1) + 1");
    Field argument = draft.number(inner);
    if (call.startsWith("max")) {
      draft.spendOnEachValueOf(List.of(argument));
    }
    return Field.computed(
        "(SELECT %s %s)".formatted(call.formatted(argument.sql()), rows(inner, correlated)),
        call.startsWith("avg") ? Kind.DOUBLE : Kind.EXACT,
        argument);
  }

  private String having(Source inner) {
    return draft
        .dice()
        .any(" HAVING sum(%s) > 2", " HAVING count(%s) < 2")
        .formatted(draft.number(inner).sql());
  }

  private String rows(Source inner, boolean correlated) {
    List<String> tests = new ArrayList<>();
    if (correlated) {
      draft.has(Shape.CORRELATED);
      tests.add(sources.link(outer, inner));
      if (draft.dice().oneIn(5)) {
        tests.add(
            draft.number(inner).sql()
                + draft.dice().any(" < ", " <> ")
                + draft.number(outer).sql());
      }
    }
    Scalars scalars = new Scalars(draft, inner);
    if (draft.dice().oneIn(2)) {
      tests.add((draft.dice().oneIn(2) ? scalars.condition() : scalars.clearTest()).sql());
    }
    return "FROM " + inner.sql() + (tests.isEmpty() ? "" : " WHERE " + String.join(" AND ", tests));
  }
}
