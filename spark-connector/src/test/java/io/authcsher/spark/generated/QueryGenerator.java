package io.authcsher.spark.generated;

import io.authcsher.spark.generated.Query.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;

/** Makes one query of those that docs/reference/sql.md promises to run. */
final class QueryGenerator {
  private enum Grouping {
    NONE,
    CLEAR,
    CLEAR_TWICE,
    PROTECTED,
    CLEAR_AND_PROTECTED,
    PROTECTED_TWICE
  }

  private enum Filter {
    NONE,
    CLEAR,
    SUBQUERY,
    PROTECTED,
    CLEAR_AND_PROTECTED,
    PROTECTED_TWICE
  }

  private final Dice dice;
  private final Table table;
  private final Conditions conditions;
  private final Terms terms;
  private final Aggregates aggregates;
  private final boolean joined;
  private final Filter filter;

  private QueryGenerator(Dice dice, Table table, boolean ansi, Function<String, DataType> typeOf) {
    this.dice = dice;
    this.table = table;
    this.joined = dice.any(true, false, false);
    this.filter = dice.oneIn(4) ? Filter.NONE : dice.any(Filter.values());
    this.conditions = new Conditions(dice);
    this.terms = new Terms(dice, table, joined ? Sites.WEIGHTS : List.of(), conditions, typeOf);
    this.aggregates = new Aggregates(dice, terms, conditions, ansi);
  }

  /**
   * Returns the next query.
   *
   * @param typeOf gives Spark's type for an expression over the table and {@link Sites}
   */
  static Query generate(Dice dice, Table table, boolean ansi, Function<String, DataType> typeOf) {
    QueryGenerator generator = new QueryGenerator(dice, table, ansi, typeOf);
    return dice.any(true, false, false, false) ? generator.ofRecords() : generator.ofGroups();
  }

  private Query ofGroups() {
    Grouping grouping = dice.any(Grouping.values());
    List<String> keys = keys(grouping).stream().distinct().toList();
    List<Output> outputs = new ArrayList<>(keys.stream().map(Output::new).toList());
    boolean hasProtectedKey = grouping.compareTo(Grouping.PROTECTED) >= 0;
    // Every sum is computed for each value of a protected key, so several would take long.
    for (int left = hasProtectedKey ? 1 : dice.between(2, 4); left > 0; left--) {
      outputs.add(aggregates.any());
    }
    if (!hasProtectedFilter() && !hasProtectedKey && dice.oneIn(2)) {
      outputs.add(new Output(aggregates.ofClearColumns()));
    }

    String clauses = records();
    List<String> order = new ArrayList<>();
    if (!keys.isEmpty()) {
      List<String> positions = new ArrayList<>();
      keys.forEach(key -> positions.add(String.valueOf(positions.size() + 1)));
      clauses += " GROUP BY " + String.join(", ", positions);
      if (dice.oneIn(2)) {
        outputs.add(new Output(aggregates.exact() + " AS score"));
        order.add("score");
      }
      order.addAll(positions);
    }
    if (dice.any(true, false, false, false)) {
      String test = aggregates.exact() + dice.any(" > 1", " <> 0", " IS NOT NULL");
      clauses += ifRowsMayBeDropped(" HAVING " + test, outputs);
    }
    boolean ordered = !order.isEmpty() && !dice.oneIn(4);
    return new Query(
        outputs,
        keys.size(),
        clauses + (ordered ? orderAndLimit(order, outputs) : ""),
        ordered,
        false);
  }

  private List<String> keys(Grouping grouping) {
    return switch (grouping) {
      case NONE -> List.of();
      case CLEAR -> List.of(clearKey());
      case CLEAR_TWICE -> List.of(clearKey(), clearKey());
      case PROTECTED -> List.of(conditions.protectedKey());
      case CLEAR_AND_PROTECTED -> List.of(clearKey(), conditions.protectedKey());
      case PROTECTED_TWICE -> List.of(conditions.protectedKey(), "insured");
    };
  }

  private String clearKey() {
    return joined && dice.oneIn(2) ? "region" : conditions.clearKey();
  }

  private Query ofRecords() {
    List<String> keys = joined ? List.of("id", "region") : List.of("id");
    List<String> items = new ArrayList<>(keys);
    List<String> stored =
        table.columns().stream().filter(Column::isProtected).map(Column::name).toList();
    for (int left = 4; left > 0; left--) {
      items.add(dice.among(stored));
    }
    String operand = terms.column().sql();
    items.add(operand + " AS operand");
    items.add(
        dice.any("abs(%s)", "sqrt(%s)", "round(%s / 3, 1)", "%s > units", "ln(%s)", "%s / share")
            .formatted(operand));
    items.add(terms.any().sql());
    items.add(conditions.protectedKey());
    items.add(conditions.clearKey() + " AS label");

    List<String> order = new ArrayList<>(dice.any(List.of("operand"), List.of("label"), List.of()));
    order.addAll(keys);
    boolean ordered = !dice.oneIn(4);
    List<Output> outputs =
        items.stream().map(sql -> new Output(sql, null, sql.startsWith("abs"))).toList();
    return new Query(
        outputs,
        keys.size(),
        records() + (ordered ? orderAndLimit(order, outputs) : ""),
        ordered,
        hasProtectedFilter());
  }

  private boolean hasProtectedFilter() {
    return filter.compareTo(Filter.PROTECTED) >= 0;
  }

  private String records() {
    String from =
        joined
            ? dice.any(
                "%s t JOIN sites USING (site)",
                "%s t LEFT JOIN sites USING (site)", "sites RIGHT JOIN %s t USING (site)")
            : dice.oneIn(6)
                ? dice.any(
                    "%s t LEFT SEMI JOIN sites s ON t.site = s.site",
                    "%s t LEFT ANTI JOIN sites s ON t.site = s.site")
                : "%s t";
    return "FROM " + from.formatted(table.name()) + where();
  }

  private String where() {
    return switch (filter) {
      case NONE -> "";
      case CLEAR -> " WHERE " + conditions.clear();
      case SUBQUERY ->
          dice.any(
              " WHERE units IN (SELECT site FROM sites)",
              " WHERE NOT EXISTS (SELECT 1 FROM sites o WHERE o.staff = t.units)");
      case PROTECTED -> " WHERE " + conditions.onProtected();
      case CLEAR_AND_PROTECTED ->
          " WHERE " + conditions.clear() + " AND " + conditions.onProtected();
      case PROTECTED_TWICE -> " WHERE " + conditions.onProtectedTwice();
    };
  }

  private String orderAndLimit(List<String> order, List<Output> outputs) {
    List<String> directed =
        order.stream()
            .map(item -> item + dice.any("", " DESC", " NULLS LAST", " DESC NULLS FIRST"))
            .toList();
    return " ORDER BY "
        + String.join(", ", directed)
        + ifRowsMayBeDropped(dice.any("", "", " LIMIT 3", " LIMIT 20 OFFSET 1"), outputs);
  }

  /** Spark may fail on a row that it then drops, but the application computes only those kept. */
  private String ifRowsMayBeDropped(String clause, List<Output> outputs) {
    return aggregates.ansi() && outputs.stream().anyMatch(Output::mayFail) ? "" : clause;
  }
}
