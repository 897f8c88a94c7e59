package io.authcsher.query;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A small table's columns, and random records and expressions over them. */
final class Sample {
  static final Column SCORE = new Column(0, "score", Type.INT, true);
  static final Column PRICE = new Column(1, "price", Type.decimal(5, 2), false);
  static final Column KIND = new Column(2, "kind", Type.STRING, true);
  static final Column PAID = new Column(3, "paid", Type.BOOLEAN, true);
  static final Column WEIGHT = new Column(4, "weight", Type.INT, true);
  static final Column SITE = new Column(5, "site", Type.INT, false);

  static final List<Literal> KINDS =
      Stream.of("a", "b", "c", "d", "e", "f", "g").map(Sample::text).toList();
  static final Map<Integer, Protected> PROTECTED =
      Map.of(
          0, protect(SCORE, Range.of(-12, 12), List.of(), List.of(whole(0), whole(1), whole(5))),
          1, protect(PRICE, Range.of(0, 9), List.of(), List.of()),
          2, protect(KIND, Range.of(0, 6), KINDS, List.of()),
          3, protect(PAID, Range.of(0, 1), List.of(), List.of()));
  static final Relation.Scan SCAN =
      new Relation.Scan(
          operands -> "sample", 0, new Expression.Column(-1, "file", Type.LONG, true), PROTECTED);

  private final Random random;

  Sample(Random random) {
    this.random = random;
  }

  static Literal whole(long number) {
    return new Literal(Type.INT, BigDecimal.valueOf(number));
  }

  static Literal text(String text) {
    return new Literal(Type.STRING, text);
  }

  static Call test(Builtin function, Expression... operands) {
    return Call.of(function, Type.BOOLEAN, operands);
  }

  /** Returns a record's values by column id. */
  Map<Integer, Object> record() {
    Map<Integer, Object> record = new HashMap<>();
    record.put(SCORE.id(), orNull(BigDecimal.valueOf(random.nextInt(-12, 13))));
    record.put(PRICE.id(), BigDecimal.valueOf(random.nextInt(901), 2));
    record.put(KIND.id(), orNull(KINDS.get(random.nextInt(KINDS.size())).value()));
    record.put(PAID.id(), orNull(random.nextBoolean()));
    record.put(WEIGHT.id(), orNull(BigDecimal.valueOf(random.nextInt(-2, 4))));
    record.put(SITE.id(), BigDecimal.valueOf(random.nextInt(3)));
    return record;
  }

  List<Map<Integer, Object>> records() {
    return Stream.generate(this::record).limit(any(0, 1, 5, 40)).toList();
  }

  /** Returns a number. Some round or compare a product, and so have no polynomial. */
  Expression number(int depth) {
    if (depth == 0) {
      return any(SCORE, SCORE, PRICE, WEIGHT, whole(random.nextInt(-3, 5)));
    }
    Expression a = number(depth - 1);
    Expression b = number(random.nextInt(depth));
    Type wider = decimal(Math.max(a.type().scale(), b.type().scale()));
    return switch (random.nextInt(16)) {
      case 0, 1 -> Call.of(Builtin.ADD, wider, a, b);
      case 2 -> Call.of(Builtin.SUBTRACT, wider, a, b);
      case 3, 4 -> Call.of(Builtin.MULTIPLY, decimal(a.type().scale() + b.type().scale()), a, b);
      case 5 -> Call.of(Builtin.NEGATE, a.type(), a);
      case 6 -> Call.of(Builtin.COALESCE, wider, a, b);
      case 7 -> Call.of(Builtin.CASE, a.type(), condition(depth - 1), a);
      case 8 -> Call.of(Builtin.CASE, wider, condition(0), a, condition(0), whole(1), b);
      case 9 -> Call.of(Builtin.CAST, decimal(any(0, 1, 4, 6)), a);
      case 10 ->
          Call.of(
              Builtin.DIVIDE,
              decimal(a.type().scale() + any(1, 2)),
              a,
              any(whole(4), whole(3), WEIGHT));
      case 11 -> Call.of(any(Builtin.ABS, Builtin.ABS, Builtin.SIGN), a.type(), a);
      case 12 -> Call.of(any(Builtin.LEAST, Builtin.GREATEST), wider, a, b);
      case 13 ->
          Call.of(
              any(Builtin.LEAST, Builtin.GREATEST), decimal(2), number(0), number(0), number(0));
      default -> a;
    };
  }

  Expression condition(int depth) {
    if (depth > 0) {
      return switch (random.nextInt(4)) {
        case 0 -> test(Builtin.NOT, condition(depth - 1));
        case 1 -> test(Builtin.AND, condition(depth - 1), condition(0));
        case 2 -> test(Builtin.OR, condition(depth - 1), condition(0));
        default -> test(Builtin.IS_NULL, number(depth - 1));
      };
    }
    Builtin order =
        any(Builtin.LESS, Builtin.GREATER_OR_EQUAL, Builtin.LESS, Builtin.GREATER, Builtin.EQUAL);
    return switch (random.nextInt(13)) {
      case 0 -> PAID;
      case 1 -> test(order, SCORE, whole(any(0, 1, 5, 0, 5, 4, 3, 99)));
      case 2 ->
          test(order, Call.of(Builtin.MULTIPLY, Type.INT, SCORE, whole(-2)), whole(any(-9, -1, 0)));
      case 3 -> test(Builtin.IN, KIND, text("a"), text(any("c", "none")));
      case 4 -> test(Builtin.GREATER, KIND, text("a"));
      case 5 -> test(Builtin.IS_NOT_NULL, any(KIND, SCORE, PRICE, WEIGHT));
      case 6 ->
          test(any(order, Builtin.LESS_OR_EQUAL, Builtin.EQUAL_NULL_SAFE), number(0), number(0));
      case 7 ->
          test(
              Builtin.IN, any(SCORE, PRICE), number(0), any(whole(3), new Literal(Type.INT, null)));
      case 8 ->
          test(
              order,
              Call.of(
                  any(Builtin.COALESCE, Builtin.SUBTRACT, Builtin.LEAST),
                  decimal(2),
                  SCORE,
                  number(0)),
              any(whole(0), WEIGHT));
      case 9 -> {
        Expression moved =
            Call.of(
                any(Builtin.SUBTRACT, Builtin.MULTIPLY, Builtin.GREATEST),
                decimal(2),
                any(SCORE, PRICE),
                any(whole(3), whole(-2), SITE));
        Expression function = Call.of(any(Builtin.ABS, Builtin.NEGATE), decimal(2), moved);
        Builtin test = any(order, Builtin.LESS_OR_EQUAL);
        yield any(test(test, function, WEIGHT), test(test, WEIGHT, function));
      }
      case 10 ->
          test(order, Call.of(Builtin.SUBTRACT, decimal(2), WEIGHT, any(SCORE, PRICE)), SITE);
      default -> test(order, any(WEIGHT, SITE), whole(1));
    };
  }

  @SafeVarargs
  final <T> T any(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  static Type decimal(int scale) {
    return Type.decimal(Type.MAX_PRECISION, scale);
  }

  private Object orNull(Object value) {
    return random.nextInt(5) == 0 ? null : value;
  }

  private static Protected protect(
      Column column, Range bounds, List<Literal> categories, List<Literal> edges) {
    return new Protected(
        column.id(), column.name(), column.type(), column.nullable(), bounds, categories, edges);
  }
}
