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
 * selected value is computed from by plain arithmetic count as part of the result.
 *
 * @param sumsOf gives the sums under encryption that an expression is computed from
 */
record GroupExcesses(List<Expression> outputs, Function<Expression, List<Expression>> sumsOf) {
  /**
   * Returns the excesses, with the clauses that drop groups first.
   *
   * @param conditions the protected conditions that a record may fail
   * @param counted true if the application must count each group's records to tell that it exists
   */
  List<Excess> of(
      Steps steps, List<Definition> keys, List<Expression> conditions, boolean counted) {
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
    if (!conditions.isEmpty()
        && keys.stream().map(Definition::expression).anyMatch(GroupExcesses::isClearAndVaries)) {
      excesses.add(
          new Excess(
              Release.GROUPS,
              "WHERE " + Sql.allOf(conditions),
              "only the application can tell which groups that leaves empty, so it would get the"
                  + " clear keys of those too",
              "To list every group, move the test into each aggregate, as in count(*) FILTER (WHERE"
                  + " ...)."));
    }
    List<Expression> shown =
        outputs.stream().filter(Arithmetic::isPlain).map(sumsOf).flatMap(List::stream).toList();
    for (Expression output : outputs) {
      if (!shown.containsAll(sumsOf.apply(output))) {
        excesses.add(
            new Excess(
                Release.GROUPS,
                Sql.of(output),
                "the application computes that, so it would learn the exact aggregates in it for"
                    + " every group",
                "Select those aggregates too, or leave small groups out with HAVING count(*)."));
      }
    }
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

  private static boolean isClearAndVaries(Expression key) {
    return !key.isProtected() && !(key instanceof Literal);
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
