package io.authcsher.spark.generated;

import io.authcsher.spark.generated.Field.Kind;
import io.authcsher.spark.generated.Field.Origin;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Makes comparisons that no table declares, and values of one row that need them. */
record Scalars(Draft draft, Source source) {
  /** Returns a test of protected values, which may be two tests under AND or OR. */
  Field condition() {
    Field first = test();
    if (!dice().oneIn(3)) {
      return dice().oneIn(5) ? negated(first) : first;
    }
    Field second = dice().oneIn(3) ? clearTest() : test();
    Field both = flag("(%s " + draft.choose(Shape.AND, Shape.OR) + " %s)", first, second);
    return dice().oneIn(3) ? negated(both) : both;
  }

  /** Returns a test of clear values. Some of them select no row. */
  Field clearTest() {
    return draft
        .pick(source, field -> !field.isProtected())
        .map(
            field ->
                flag(
                    dice()
                        .any(
                            "%s <> #",
                            "%s >= #",
                            "%s < #",
                            "%s IS DISTINCT FROM #",
                            "%s IS NOT NULL",
                            "(%1$s IS NULL OR %1$s > #)")
                        .replace("#", constant(field).sql()),
                    field))
        .orElseGet(() -> flag("1 < 2"));
  }

  /** Returns a comparison with no arithmetic, which therefore suits columns of any width. */
  Field comparison(Field left) {
    draft.spend();
    String form = dice().any("BETWEEN", "IN", "", "", "", "");
    if (form.equals("BETWEEN")) {
      note(Shape.BETWEEN, left);
      return flag(
          "%s " + dice().any("", "", "NOT ") + "BETWEEN %s AND %s",
          left,
          lowConstant(left),
          operand(left));
    }
    if (form.equals("IN")) {
      note(Shape.IN_LIST, left);
      return flag(
          dice()
              .any(
                  "%s IN (%s, %s)",
                  "%s NOT IN (%s, %s)", "%s IN (%s, NULL)", "%s NOT IN (%s, NULL)"),
          left,
          constant(left),
          operand(left));
    }
    Shape shape = dice().any(Shape.LESS, Shape.AT_MOST, Shape.EQUAL, Shape.UNEQUAL);
    note(shape, left);
    String format =
        switch (shape) {
          case LESS -> dice().any("%s < %s", "%s > %s", "%2$s < %1$s");
          case AT_MOST -> dice().any("%s <= %s", "%s >= %s", "%2$s >= %1$s");
          case EQUAL -> dice().any("%s = %s", "%2$s = %1$s", "%s <=> %s");
          default -> dice().any("%s <> %s", "%2$s <> %1$s", "%s IS DISTINCT FROM %s");
        };
    return flag(format, left, operand(left));
  }

  /** Returns an integer or a decimal. */
  Field number() {
    Field column = draft.number(source);
    if (source.sides().size() > 1 && dice().oneIn(3)) {
      return productAcrossTables();
    }
    return switch (dice().any("column", "column", "arithmetic", "comparing")) {
      case "column" -> column;
      case "arithmetic" -> arithmetic(column);
      default -> comparing(column);
    };
  }

  /** Returns a value to group by. Most are clear, and the others take few values. */
  Field key() {
    return switch (dice().any("clear", "clear", "clear", "clear", "column", "test", "band")) {
      case "clear" ->
          draft.pick(source, field -> true, field -> !field.isProtected()).orElseThrow();
      case "column" ->
          draft
              .pick(source, field -> true, field -> field.isProtected() && !field.isOrdered())
              .orElseThrow();
      case "test" -> test();
      default -> exact("(%s DIV 3)", draft.number(source));
    };
  }

  private Field test() {
    Field field = draft.anyField(source);
    if (dice().oneIn(10)) {
      return flag(dice().any("%s IS NULL", "%s IS NOT NULL"), field);
    }
    if (!field.isOrdered()) {
      return flag(dice().any("%s = %s", "%s <> %s"), field, constant(field));
    }
    return comparison(dice().oneIn(3) ? functionOf(field) : field);
  }

  private Field functionOf(Field field) {
    if (field.kind() == Kind.DATE) {
      return Field.formatted(dice().any("date_add(%s, 1)", "last_day(%s)"), Kind.DATE, field);
    }
    if (!field.isExact()) {
      return field;
    }
    if (dice().oneIn(3)) {
      return comparing(field);
    }
    Field other = draft.pick(source, Field::isExact, next -> !next.isProtected()).orElse(field);
    return exact(
        dice()
            .any(
                "(%s * 2 - 1)",
                "(3 - %s)",
                "coalesce(%s, 1)",
                "(%s / 2)",
                "(%s * 0.1D)",
                "(%s + %s)",
                "(%2$s - %1$s)"),
        field,
        other);
  }

  private Field comparing(Field column) {
    draft.spend();
    Shape shape = dice().any(Shape.CASE, Shape.ABS, Shape.SIGN, Shape.LEAST, Shape.GREATEST);
    note(shape, column);
    return switch (shape) {
      case CASE ->
          exact(
              dice().any("CASE WHEN %2$s THEN %1$s END", "CASE WHEN %2$s THEN %1$s ELSE -3 END"),
              column,
              comparison(draft.number(source)));
      case ABS ->
          dice().oneIn(2)
              ? exact("abs(%s)", column)
              : exact("abs(%s - %s)", column, operand(column));
      case SIGN -> exact("CAST(sign(%s) AS INT)", column);
      case LEAST -> exact("least(%s, %s)", column, operand(column));
      default -> exact("greatest(%s, %s)", column, operand(column));
    };
  }

  private Field arithmetic(Field column) {
    Field other = draft.pick(source, Field::isExact).orElse(column);
    if (column.origin() == Origin.STORED && other.origin() == Origin.STORED && dice().oneIn(3)) {
      return exact("%s * %s", column, other);
    }
    return exact(
        dice().any("(%s + %s)", "(%s - %s)", "coalesce(%s, %s)", "coalesce(%s, 7)", "(%s + 1)"),
        column,
        other);
  }

  private Field productAcrossTables() {
    List<Field> factors =
        source.sides().stream()
            .map(side -> new Source("", "", List.of(side)))
            .flatMap(
                side ->
                    draft
                        .pick(
                            side,
                            field ->
                                field.isExact()
                                    && field.isProtected()
                                    && field.origin() == Origin.STORED)
                        .stream())
            .limit(3)
            .toList();
    if (factors.size() < 2) {
      return draft.number(source);
    }
    draft.has(Shape.PRODUCT_ACROSS_TABLES);
    return exact(
        String.join(" * ", Collections.nCopies(factors.size(), "%s")),
        factors.toArray(Field[]::new));
  }

  private Field operand(Field left) {
    Shape shape =
        dice()
            .any(
                Shape.WITH_CONSTANT,
                Shape.WITH_CONSTANT,
                Shape.WITH_CLEAR_COLUMN,
                Shape.WITH_PROTECTED_COLUMN);
    Optional<Field> column =
        shape == Shape.WITH_CONSTANT
            ? Optional.empty()
            : draft.pick(
                source,
                field ->
                    field.kind() == left.kind()
                        && !field.equals(left)
                        && field.isProtected() == (shape == Shape.WITH_PROTECTED_COLUMN));
    note(column.isPresent() ? shape : Shape.WITH_CONSTANT, left);
    return column.orElseGet(() -> constant(left));
  }

  private Field constant(Field near) {
    return Field.computed(dice().among(near.constants()), near.kind());
  }

  private Field lowConstant(Field near) {
    return Field.computed(
        near.constants().get(dice().between(0, near.constants().size() / 2)), near.kind());
  }

  private Field negated(Field test) {
    draft.has(Shape.NOT);
    return flag(dice().any("(NOT %s)", "(NOT %s)", "(%s IS NOT TRUE)"), test);
  }

  /** A comparison counts only if it is of a protected column as it is stored. */
  private void note(Shape shape, Field compared) {
    if (compared.isProtected() && compared.origin() == Origin.STORED) {
      draft.has(shape);
    }
  }

  private static Field flag(String format, Field... operands) {
    return Field.formatted("(" + format + ")", Kind.FLAG, operands);
  }

  private static Field exact(String format, Field... operands) {
    return Field.formatted(format, Kind.EXACT, operands);
  }

  private Dice dice() {
    return draft.dice();
  }
}
