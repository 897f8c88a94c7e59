package io.authcsher.spark.generated;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The choices that one statement has made so far. */
final class Draft {
  private final Dice dice;
  private final Set<Shape> shapes = EnumSet.noneOf(Shape.class);
  private int names;
  private int cost;
  private int nestingsLeft;

  Draft(Dice dice, int nestings) {
    this.dice = dice;
    this.nestingsLeft = nestings;
  }

  Dice dice() {
    return dice;
  }

  Set<Shape> shapes() {
    return shapes;
  }

  void has(Shape shape) {
    shapes.add(shape);
  }

  Shape choose(Shape... choices) {
    Shape shape = dice.any(choices);
    has(shape);
    return shape;
  }

  /** Returns a rough measure of the work under encryption. */
  int cost() {
    return cost;
  }

  /** Notes a table to retrieve, or a comparison. */
  void spend() {
    cost++;
  }

  /** Notes that the records are counted for each combination of the protected values. */
  void spendOnEachValueOf(List<Field> fields) {
    cost +=
        fields.stream()
                .filter(Field::isProtected)
                .mapToInt(field -> field.isOrdered() ? 6 : 2)
                .reduce(1, Math::multiplyExact)
            - 1;
  }

  String name(String prefix) {
    return prefix + ++names;
  }

  /** Decides whether to put another relation here. Each costs a retrieval, so they are counted. */
  boolean nests(int oneIn) {
    if (nestingsLeft == 0 || !dice.oneIn(oneIn)) {
      return false;
    }
    nestingsLeft--;
    return true;
  }

  /** Picks a field that is wanted, or else one that is acceptable. */
  Optional<Field> pick(Source source, Predicate<Field> acceptable, Predicate<Field> wanted) {
    return pick(source, acceptable.and(wanted)).or(() -> pick(source, acceptable));
  }

  Optional<Field> pick(Source source, Predicate<Field> wanted) {
    List<Field> fields = source.fields(wanted);
    return fields.isEmpty()
        ? Optional.empty()
        : Optional.of(fields.get(dice.between(0, fields.size() - 1)));
  }

  /** Picks a protected field, unless there is none. */
  Field anyField(Source source) {
    return pick(source, field -> true, Field::isProtected).orElseThrow();
  }

  /** Picks an integer or a decimal, and a protected one if there is any. */
  Field number(Source source) {
    return pick(source, Field::isExact, Field::isProtected)
        .orElseGet(() -> Field.computed("2", Field.Kind.EXACT));
  }
}
