package io.authcsher.spark.generated;

import java.util.List;
import java.util.stream.Stream;

/** Makes what follows FROM: tables, queries, and joins of them on clear keys. */
record Sources(Draft draft, List<Source> tables, Selects selects) {
  Source any() {
    Source source = single();
    while (draft.nests(2)) {
      source = joined(source, single());
    }
    return source;
  }

  Source table() {
    return stored().as(draft.name("t"));
  }

  Source of(Select select) {
    draft.has(Shape.SUBQUERY_IN_FROM);
    return select.as("(" + select.sql() + ")", draft.name("t"));
  }

  Source joined(Source left, Source right) {
    Shape kind =
        draft
            .dice()
            .any(
                Shape.INNER_JOIN,
                Shape.INNER_JOIN,
                Shape.LEFT_JOIN,
                Shape.RIGHT_JOIN,
                Shape.FULL_JOIN,
                Shape.SEMI_JOIN,
                Shape.ANTI_JOIN);
    if (!left.table().isEmpty() && !right.table().isEmpty()) {
      draft.has(kind);
      if (left.table().equals(right.table())) {
        draft.has(Shape.SELF_JOIN);
      }
    }
    List<List<Field>> sides = Stream.concat(left.sides().stream(), right.sides().stream()).toList();
    Scalars both = new Scalars(draft, new Source("", "", sides));
    String more =
        switch (draft.dice().any("", "", "", "", "clear", "clear", "protected")) {
          case "clear" -> " AND " + both.clearTest().sql();
          case "protected" -> " AND " + both.condition().sql();
          default -> "";
        };
    return new Source(
        "%s %s %s ON %s%s"
            .formatted(
                left.sql(), kind.name().replace('_', ' '), right.sql(), link(left, right), more),
        left.table(),
        kind == Shape.SEMI_JOIN || kind == Shape.ANTI_JOIN ? left.sides() : sides);
  }

  /** Returns an equality of keys, which are clear unless a side has no clear number. */
  String link(Source left, Source right) {
    Shape shape =
        draft
            .dice()
            .any(
                Shape.ONE_TO_MANY,
                Shape.ONE_TO_MANY,
                Shape.MANY_TO_MANY,
                Shape.MANY_TO_MANY,
                Shape.NULL_KEYS_MATCH);
    List<String> names =
        shape == Shape.ONE_TO_MANY
            ? draft.dice().any(List.of(".id", ".parent"), List.of(".parent", ".id"))
            : List.of(".site", draft.dice().any(".site", ".site", ".units"));
    Field from = key(left, names.get(0));
    Field to = key(right, names.get(1));
    if (from.sql().endsWith(names.get(0)) && to.sql().endsWith(names.get(1))) {
      draft.has(shape);
    }
    return from.sql() + (shape == Shape.NULL_KEYS_MATCH ? " <=> " : " = ") + to.sql();
  }

  private Source stored() {
    draft.spend();
    int empty = tables.size() - 1;
    return tables.get(draft.dice().oneIn(25) ? empty : draft.dice().between(0, empty - 1));
  }

  private Source single() {
    if (draft.nests(12)) {
      return united(stored(), stored()).as(draft.name("t"));
    }
    return draft.nests(3) ? of(selects.any()) : table();
  }

  /** All tables have the same columns, so the union has the first one's fields. */
  private static Source united(Source first, Source second) {
    return new Source(
        "(SELECT * FROM %s UNION ALL SELECT * FROM %s)".formatted(first.sql(), second.sql()),
        "",
        first.sides());
  }

  private Field key(Source source, String name) {
    return draft
        .pick(
            source,
            field -> field.isExact() && !field.isProtected(),
            field -> field.sql().endsWith(name))
        .orElseGet(() -> draft.number(source));
  }
}
