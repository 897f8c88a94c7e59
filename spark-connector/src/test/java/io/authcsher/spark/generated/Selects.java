package io.authcsher.spark.generated;

import static java.util.stream.Collectors.joining;

import io.authcsher.spark.generated.Field.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes queries of any shape over {@link NarrowTables}. Each has one right answer. */
final class Selects {
  private final Draft draft;
  private final Dice dice;
  private final Sources sources;

  /** The last of the tables is empty, and is seldom used. */
  Selects(Draft draft, List<Source> tables) {
    this.draft = draft;
    this.dice = draft.dice();
    this.sources = new Sources(draft, tables, this);
  }

  Select any() {
    if (draft.nests(6)) {
      return dice.any(true, true, false) ? setOperation() : withQuery();
    }
    return over(sources.any());
  }

  /** Sorts by every column, so that only equal rows tie. */
  Select sorted(Select select) {
    List<String> order = new ArrayList<>();
    for (int position = 1; position <= select.outputs().size(); position++) {
      order.add(dice.between(0, order.size()), position + dice.any("", "", " DESC", " NULLS LAST"));
    }
    return new Select(
        select.sql()
            + " ORDER BY "
            + String.join(", ", order)
            + dice.any("", " LIMIT 4", " LIMIT 9 OFFSET 1"),
        select.outputs());
  }

  private Select over(Source source) {
    return dice.any(true, true, false) ? groups(source) : records(source);
  }

  private Select groups(Source source) {
    Scalars scalars = new Scalars(draft, source);
    List<Field> keys =
        Stream.generate(scalars::key).limit(dice.any(0, 1, 1, 1, 2)).distinct().toList();
    draft.spendOnEachValueOf(keys);
    List<Field> items = new ArrayList<>(keys);
    Calls calls = new Calls(draft, source);
    Stream.generate(calls::aggregate).limit(dice.between(1, 3)).forEach(items::add);
    String clauses = rows(source);
    boolean hasSets = !keys.isEmpty() && dice.oneIn(4);
    if (hasSets) {
      clauses += " GROUP BY " + groupingSets(keys);
      if (dice.oneIn(2)) {
        items.add(
            Field.formatted(dice.any("grouping(%s)", "grouping_id()"), Kind.EXACT, keys.get(0)));
      }
    } else if (!keys.isEmpty()) {
      clauses += " GROUP BY " + listed(keys);
    }
    if (dice.oneIn(6)) {
      String least =
          draft.nests(2) ? new Subqueries(draft, sources, source).scalar(false).sql() : "1";
      clauses +=
          " HAVING %s > %s"
              .formatted(
                  dice.any("count(*)", "sum(%s)").formatted(draft.number(source).sql()), least);
    }
    if (!keys.isEmpty() && dice.oneIn(6)) {
      items.add(calls.window(List.copyOf(items)));
    } else if (!keys.isEmpty() && dice.oneIn(8)) {
      items.remove(0);
    }
    return select("SELECT", items, clauses);
  }

  private String groupingSets(List<Field> keys) {
    Shape shape = draft.choose(Shape.ROLLUP, Shape.CUBE, Shape.GROUPING_SETS);
    if (shape != Shape.GROUPING_SETS) {
      return shape + "(" + listed(keys) + ")";
    }
    return dice.any("GROUPING SETS ((%s), ())", "GROUPING SETS ((%s), (%s))")
        .formatted(listed(keys), keys.get(keys.size() - 1).sql());
  }

  private Select records(Source source) {
    Scalars scalars = new Scalars(draft, source);
    List<Field> items = new ArrayList<>(List.of(scalars.key(), draft.number(source)));
    // Each combination of distinct protected values is counted, so a third would take minutes.
    boolean distinct = dice.oneIn(4);
    if (!distinct && dice.oneIn(2)) {
      items.add(dice.oneIn(2) ? scalars.number() : draft.anyField(source));
    }
    if (dice.oneIn(4)) {
      items.add(new Calls(draft, source).window(List.copyOf(items)));
    } else if (draft.nests(3)) {
      Subqueries subqueries = new Subqueries(draft, sources, source);
      items.add(dice.oneIn(3) ? subqueries.test() : subqueries.scalar(!dice.oneIn(3)));
    }
    if (distinct) {
      draft.has(Shape.DISTINCT);
      draft.spendOnEachValueOf(items);
    }
    Select select = select(distinct ? "SELECT DISTINCT" : "SELECT", items, rows(source));
    return dice.oneIn(8) ? nested(sorted(select)) : select;
  }

  private Select setOperation() {
    Source first = operand();
    List<Field> items =
        Stream.generate(() -> dice.oneIn(3) ? new Scalars(draft, first).key() : draft.number(first))
            .limit(dice.between(1, 2))
            .toList();
    Select left = select("SELECT", items, rows(first));
    Source second = operand();
    List<Field> matching =
        items.stream()
            .map(
                item ->
                    draft
                        .pick(second, field -> field.kind() == item.kind())
                        .orElseGet(() -> item.named(dice.any("NULL", item.constants().get(0)))))
            .toList();
    Select right = select("SELECT", matching, rows(second));
    String operation = draft.choose(Shape.UNION, Shape.UNION, Shape.INTERSECT, Shape.EXCEPT).name();
    if (dice.oneIn(2)) {
      operation += " ALL";
    } else {
      draft.spendOnEachValueOf(items);
      draft.spendOnEachValueOf(matching);
    }
    return new Select(
        "%s %s %s".formatted(left.sql(), operation, right.sql()),
        IntStream.range(0, items.size())
            .mapToObj(
                at ->
                    Field.computed(
                        left.outputs().get(at).sql(),
                        items.get(at).kind(),
                        items.get(at),
                        matching.get(at)))
            .toList());
  }

  private Source operand() {
    return dice.oneIn(3) ? sources.of(groups(sources.table())) : sources.any();
  }

  /** Half of these use their query twice. */
  private Select withQuery() {
    draft.has(Shape.WITH);
    Select named = any();
    String name = draft.name("w");
    Source first = named.as(name, draft.name("t"));
    Select body =
        over(
            sources.joined(
                first, dice.oneIn(2) ? named.as(name, draft.name("t")) : sources.table()));
    return new Select(
        "WITH %s AS (%s) %s".formatted(name, named.sql(), body.sql()), body.outputs());
  }

  private Select nested(Select select) {
    return new Select("SELECT * FROM (" + select.sql() + ")", select.outputs());
  }

  private String rows(Source source) {
    Scalars scalars = new Scalars(draft, source);
    List<Field> tests = new ArrayList<>();
    if (draft.nests(3)) {
      tests.add(new Subqueries(draft, sources, source).test());
    }
    if (dice.oneIn(3)) {
      tests.add(scalars.condition());
    }
    if (dice.oneIn(4)) {
      tests.add(scalars.clearTest());
    }
    String where =
        tests.stream().map(Field::sql).collect(joining(dice.oneIn(5) ? " OR " : " AND "));
    return "FROM " + source.sql() + (tests.isEmpty() ? "" : " WHERE " + where);
  }

  private Select select(String keyword, List<Field> items, String clauses) {
    List<Field> outputs = items.stream().map(item -> item.named(draft.name("c"))).toList();
    String list =
        IntStream.range(0, items.size())
            .mapToObj(at -> items.get(at).sql() + " AS " + outputs.get(at).sql())
            .collect(joining(", "));
    return new Select(keyword + " " + list + " " + clauses, outputs);
  }

  private static String listed(List<Field> fields) {
    return fields.stream().map(Field::sql).collect(joining(", "));
  }
}
