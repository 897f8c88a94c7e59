package io.authcsher.query;

import io.authcsher.query.lower.Crossing;
import io.authcsher.query.lower.Ranks;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Handle;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Type;
import io.authcsher.query.split.Engine;
import io.authcsher.query.split.Fragment;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Evaluates plans on plain values by SQL's rules, and knows nothing of polynomials. */
final class Plain {
  /** The greatest value of its operand in a group. It stands for what only Spark can aggregate. */
  static final Handle MAX = operands -> "max(" + operands.get(0) + ")";

  static final Engine FOLDER =
      new Engine() {
        @Override
        public void requireCapacity(Fragment.Protected fragment) {}

        @Override
        public Expression fold(Expression clear) {
          return clear.contains(Expression.Column.class::isInstance)
              ? clear
              : new Literal(clear.type(), value(clear, Map.of()));
        }

        @Override
        public ZoneId timeZone() {
          return ZoneOffset.UTC;
        }
      };

  @SuppressWarnings("unchecked") // Values of one expression have one class.
  private static final Comparator<Object> ORDER = (a, b) -> ((Comparable<Object>) a).compareTo(b);

  private Plain() {}

  static Object value(Expression expression, Map<Integer, Object> row) {
    if (expression instanceof Expression.Column column) {
      return row.get(column.id());
    }
    if (expression instanceof Expression.Protected column) {
      return row.get(column.id());
    }
    if (expression instanceof Literal literal) {
      return literal.value();
    }
    if (expression instanceof Expression.Opaque opaque) {
      Crossing crossing = (Crossing) opaque.handle();
      Map<Integer, Object> tried = new HashMap<>();
      tried.put(Crossing.OPERAND, value(opaque.operands().get(0), row));
      return new Ranks(crossing.type())
          .firstWhere(
              crossing.range(),
              each -> {
                tried.put(Crossing.TRIED, each.value());
                return Boolean.TRUE.equals(value(crossing.test(), tried));
              });
    }
    Call call = (Call) expression;
    Object result = call(call, call.operands().stream().map(part -> value(part, row)).toList());
    return result instanceof BigDecimal number && call.type().isExact()
        ? number.setScale(call.type().scale(), RoundingMode.HALF_UP)
        : result;
  }

  private static Object call(Call call, List<Object> values) {
    Object a = values.get(0);
    Object b = values.get(values.size() - 1);
    return switch (call.function()) {
      // Here a division by zero is NULL, and it is the only failure that the tests make.
      case IS_NULL, FAILS -> a == null;
      case TRIED -> a;
      case IS_NOT_NULL -> a != null;
      case EQUAL_NULL_SAFE ->
          (a == null || b == null) ? Objects.equals(a, b) : ORDER.compare(a, b) == 0;
      case LEAST -> values.stream().filter(Objects::nonNull).min(ORDER).orElse(null);
      case GREATEST -> values.stream().filter(Objects::nonNull).max(ORDER).orElse(null);
      case IN -> {
        if (a != null
            && values.stream()
                .skip(1)
                .anyMatch(each -> each != null && ORDER.compare(a, each) == 0)) {
          yield true;
        }
        yield values.contains(null) ? null : false;
      }
      case COALESCE -> values.stream().filter(Objects::nonNull).findFirst().orElse(null);
      case AND, OR -> {
        Boolean deciding = call.function() == Builtin.OR;
        yield values.contains(deciding) ? deciding : a == null || b == null ? null : a;
      }
      case CASE -> {
        for (int at = 0; at + 1 < values.size(); at += 2) {
          if (Boolean.TRUE.equals(values.get(at))) {
            yield values.get(at + 1);
          }
        }
        yield values.size() % 2 == 1 ? b : null;
      }
      default -> a == null || b == null ? null : strict(call, a, b);
    };
  }

  private static Object strict(Call call, Object a, Object b) {
    return switch (call.function()) {
      case NOT -> !(Boolean) a;
      case LESS_OR_EQUAL -> ORDER.compare(a, b) <= 0;
      case SIGN -> BigDecimal.valueOf(number(a).signum());
      case EQUAL -> ORDER.compare(a, b) == 0;
      case LESS -> ORDER.compare(a, b) < 0;
      case GREATER -> ORDER.compare(a, b) > 0;
      case GREATER_OR_EQUAL -> ORDER.compare(a, b) >= 0;
      case CAST -> a;
      case ABS -> number(a).abs();
      case NEGATE -> number(a).negate();
      case ADD -> number(a).add(number(b));
      case SUBTRACT -> number(a).subtract(number(b));
      case MULTIPLY -> number(a).multiply(number(b));
      case DIVIDE ->
          number(b).signum() == 0 ? null : number(a).divide(number(b), MathContext.DECIMAL128);
      default -> throw new IllegalArgumentException(call.function().sqlName());
    };
  }

  static BigDecimal number(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return value == null ? BigDecimal.ZERO : new BigDecimal(value.toString());
  }

  /** Returns a relation's rows, given those of its leaves. */
  static List<Map<Integer, Object>> rows(
      Relation relation, Function<Relation, List<Map<Integer, Object>>> leaves) {
    if (relation instanceof Relation.Filter filter) {
      return rows(filter.input(), leaves).stream()
          .filter(row -> holds(List.of(filter.condition()), row))
          .toList();
    }
    if (relation instanceof Relation.Limit limit) {
      return rows(limit.input(), leaves).stream().skip(limit.skip()).limit(limit.count()).toList();
    }
    if (relation instanceof Relation.Sort sort) {
      Comparator<Map<Integer, Object>> order = Comparator.comparingInt(row -> 0);
      for (Relation.SortKey key : sort.order()) {
        Comparator<Object> values = key.ascending() ? ORDER : ORDER.reversed();
        order =
            order.thenComparing(
                row -> value(key.expression(), row),
                key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
      }
      return rows(sort.input(), leaves).stream().sorted(order).toList();
    }
    List<Map<Integer, Object>> result = new ArrayList<>();
    if (relation instanceof Relation.KeptGroups kept) {
      keptGroups(rows(kept.input(), leaves), kept.keys(), kept.steps()).forEach(result::addAll);
    } else if (relation instanceof Relation.Project project) {
      for (Map<Integer, Object> row : rows(project.input(), leaves)) {
        result.add(with(row, project.definitions()));
      }
    } else if (relation instanceof Relation.Join join) {
      for (Map<Integer, Object> left : rows(join.left(), leaves)) {
        for (Map<Integer, Object> right : rows(join.right(), leaves)) {
          Map<Integer, Object> both = new HashMap<>(left);
          both.putAll(right);
          result.add(both);
        }
      }
      result.removeIf(row -> !holds(join.conditions(), row));
    } else if (relation instanceof Relation.Aggregate aggregate) {
      List<Expression> keys =
          aggregate.keys().stream().map(Relation.Definition::expression).toList();
      for (var group : groups(rows(aggregate.input(), leaves), keys).values()) {
        Map<Integer, Object> row =
            with(group.isEmpty() ? Map.of() : group.get(0), aggregate.keys());
        aggregate
            .aggregates()
            .forEach(next -> row.put(next.column().id(), over(next.call(), group)));
        result.add(row);
      }
    } else {
      return leaves.apply(relation);
    }
    return result;
  }

  static Map<List<Object>, List<Map<Integer, Object>>> groups(
      List<Map<Integer, Object>> rows, List<Expression> keys) {
    Map<List<Object>, List<Map<Integer, Object>>> groups = new LinkedHashMap<>();
    if (keys.isEmpty()) {
      groups.put(List.of(), new ArrayList<>());
    }
    rows.forEach(
        row -> groups.computeIfAbsent(values(keys, row), absent -> new ArrayList<>()).add(row));
    return groups;
  }

  /** Returns the records of each group that the steps keep. */
  static List<List<Map<Integer, Object>>> keptGroups(
      List<Map<Integer, Object>> records, List<Expression> keys, List<Relation.Step> steps) {
    List<List<Map<Integer, Object>>> groups = List.copyOf(groups(records, keys).values());
    List<Expression> parts = steps.stream().flatMap(step -> step.expressions().stream()).toList();
    List<Map<Integer, Object>> summaries = new ArrayList<>();
    for (List<Map<Integer, Object>> group : groups) {
      Map<Integer, Object> summary = new HashMap<>(Map.of(-1, summaries.size()));
      parts.forEach(part -> summary.put(parts.indexOf(part), ofGroup(part, group)));
      summaries.add(summary);
    }
    Relation kept = Sample.SCAN;
    for (Relation.Step step : steps) {
      kept =
          step.over(
              kept, part -> new Expression.Column(parts.indexOf(part), "", part.type(), true));
    }
    return rows(kept, scan -> summaries).stream()
        .map(row -> groups.get((int) row.get(-1)))
        .toList();
  }

  /** Evaluates an expression of a group's keys and aggregates. */
  static Object ofGroup(Expression expression, List<Map<Integer, Object>> group) {
    return value(
        expression.replace(
            part ->
                part instanceof Total || part instanceof Expression.Opaque
                    ? new Literal(part.type(), over(part, group))
                    : null),
        group.isEmpty() ? Map.of() : group.get(0));
  }

  static List<Object> values(List<? extends Expression> expressions, Map<Integer, Object> row) {
    return expressions.stream().map(expression -> value(expression, row)).toList();
  }

  /** Returns an aggregate of a group's records. */
  static Object over(Expression aggregate, List<Map<Integer, Object>> group) {
    if (!(aggregate instanceof Total total)) {
      return group.stream()
          .map(row -> value(aggregate.operands().get(0), row))
          .filter(Objects::nonNull)
          .max(ORDER)
          .orElse(null);
    }
    List<List<Object>> counted =
        group.stream()
            .filter(row -> holds(total.conditions(), row))
            .map(row -> values(total.arguments(), row))
            .filter(values -> values.stream().allMatch(Objects::nonNull))
            .toList();
    BigDecimal count = BigDecimal.valueOf(counted.size());
    Type type = total.type();
    return switch (total.kind()) {
      case COUNT -> count;
      case SUM -> counted.isEmpty() ? null : sum(counted, 0).setScale(type.scale());
      case MEAN ->
          counted.isEmpty()
              ? null
              : sum(counted, 0).divide(count, type.scale(), RoundingMode.HALF_UP);
      case COMOMENT ->
          counted.isEmpty()
              ? 0.0
              : scaledComoment(counted, 1)
                  .divide(count.pow(2), MathContext.DECIMAL128)
                  .doubleValue();
      case INTERCEPT -> {
        BigDecimal spread = scaledComoment(counted, 0);
        yield spread.signum() == 0
            ? null
            : sum(counted, 1)
                .multiply(spread)
                .subtract(sum(counted, 0).multiply(scaledComoment(counted, 1)))
                .divide(count.multiply(spread), MathContext.DECIMAL128)
                .doubleValue();
      }
    };
  }

  /** Returns the co-moment of the first value with another, times the square of the count. */
  private static BigDecimal scaledComoment(List<List<Object>> pairs, int other) {
    BigDecimal count = BigDecimal.valueOf(pairs.size());
    BigDecimal scaled = BigDecimal.ZERO;
    for (List<Object> pair : pairs) {
      BigDecimal first = number(pair.get(0)).multiply(count).subtract(sum(pairs, 0));
      BigDecimal second = number(pair.get(other)).multiply(count).subtract(sum(pairs, other));
      scaled = scaled.add(first.multiply(second));
    }
    return scaled;
  }

  private static BigDecimal sum(List<List<Object>> rows, int position) {
    return rows.stream()
        .map(row -> number(row.get(position)))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static boolean holds(List<Expression> conditions, Map<Integer, Object> row) {
    return values(conditions, row).stream().allMatch(Boolean.TRUE::equals);
  }

  private static Map<Integer, Object> with(
      Map<Integer, Object> row, List<Relation.Definition> added) {
    Map<Integer, Object> wider = new HashMap<>(row);
    added.forEach(next -> wider.put(next.column().id(), value(next.expression(), row)));
    return wider;
  }
}
