package io.authcsher.query.split;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Relation.Filter;
import io.authcsher.query.plan.Relation.Limit;
import io.authcsher.query.plan.Relation.Sort;
import io.authcsher.query.plan.Relation.SortKey;
import io.authcsher.query.plan.Relation.Step;
import io.authcsher.query.plan.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The filters, sorts and limits that end a query, divided between the parties.
 *
 * @param early what the consumer runs, so that the rows it drops are never retrieved. Each limit
 *     comes right after a sort by all that orders its rows.
 * @param late what the application runs, which includes every sort
 */
record Steps(List<Step> early, List<Step> late) {
  /**
   * Gives the consumer every step that it can run on clear values with the same result.
   *
   * @param rowsAreKnown false if only the application can tell which rows exist, and so count them
   */
  static Steps divide(List<Step> steps, Predicate<Expression> isClear, boolean rowsAreKnown) {
    List<Step> early = new ArrayList<>();
    List<Step> late = new ArrayList<>();
    List<SortKey> order = new ArrayList<>();
    boolean canLimit = rowsAreKnown;
    boolean canFilter = true;
    for (Step step : steps) {
      boolean clear = step.expressions().stream().allMatch(isClear);
      if (step instanceof Filter && clear && canFilter) {
        early.add(step);
      } else if (step instanceof Limit && canLimit) {
        early.add(new Sort(step.input(), List.copyOf(order)));
        early.add(step);
      } else {
        if (step instanceof Sort sort) {
          order.addAll(0, sort.order());
        }
        late.add(step);
        canLimit = canLimit && clear && step instanceof Sort;
        canFilter = canFilter && !(step instanceof Limit);
      }
    }
    return new Steps(early, late);
  }

  static Relation over(Relation input, List<Step> steps) {
    Relation rows = input;
    for (Step step : steps) {
      rows = step.over(rows, part -> part);
    }
    return rows;
  }

  /** Names the clauses that drop rows only after the application has opened them. */
  List<String> dropping(String filterKeyword) {
    List<String> clauses = new ArrayList<>();
    for (Step step : late) {
      if (step instanceof Filter filter) {
        clauses.add(filterKeyword + " " + Sql.of(filter.condition()));
      } else if (step instanceof Limit limit) {
        if (limit.count() != Limit.ALL) {
          clauses.add("LIMIT " + limit.count());
        }
        if (limit.skip() > 0) {
          clauses.add("OFFSET " + limit.skip());
        }
      }
    }
    return clauses;
  }

  /** Returns what the application sorts by. */
  List<Expression> order() {
    return late.stream()
        .filter(Sort.class::isInstance)
        .flatMap(sort -> sort.expressions().stream())
        .toList();
  }
}
