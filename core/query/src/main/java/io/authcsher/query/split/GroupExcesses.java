package io.authcsher.query.split;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Relation.Definition;
import io.authcsher.query.plan.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Finds what a query with an aggregate shows the application beyond its result. The sums that a
 * selected value is computed from count as part of the result.
 *
 * @param sumsOf gives the sums under encryption that an expression is computed from
 */
record GroupExcesses(List<Expression> outputs, Function<Expression, List<Expression>> sumsOf) {
  /** The flag is true if the application must count each group's records to tell that it exists. */
  List<Excess> of(Steps steps, List<Definition> keys, boolean counted) {
    List<Excess> excesses = new ArrayList<>();
    for (String clause : steps.dropping("HAVING")) {
      excesses.add(
          new Excess(
              Release.GROUPS,
              clause,
              "only the application can tell which groups that keeps, so it would get all of them",
              "Keep and order groups by clear keys and counts, without a protected filter or"
                  + " key."));
    }
    List<Expression> shown = outputs.stream().map(sumsOf).flatMap(List::stream).toList();
    for (Expression key : steps.order()) {
      if (!shown.containsAll(sumsOf.apply(key))) {
        excesses.add(unselected("ORDER BY " + Sql.of(key), "that value"));
      }
    }
    for (Definition key : keys) {
      if (!(key.expression() instanceof Literal) && !isSelected(key.column())) {
        excesses.add(unselected("GROUP BY " + Sql.of(key.expression()), "that value"));
      }
    }
    if (counted && shown.isEmpty()) {
      excesses.add(unselected("GROUP BY " + Sql.of(keys.get(0).expression()), "count(*)"));
    }
    return excesses;
  }

  private boolean isSelected(Column key) {
    return outputs.stream()
        .anyMatch(output -> output instanceof Column column && column.id() == key.id());
  }

  private static Excess unselected(String clause, String what) {
    return new Excess(
        Release.GROUPS,
        clause,
        "the application would learn %s for each group, and the query does not select it"
            .formatted(what),
        "Select it.");
  }
}
