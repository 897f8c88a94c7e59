package io.authcsher.query.split;

import io.authcsher.query.lower.Exactness;
import io.authcsher.query.lower.Failing;
import io.authcsher.query.lower.Nulls;
import io.authcsher.query.lower.Ranges;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Puts off the failures of clear expressions. Spark computes one only for the records that reach
 * it, and where protected values decide that, the consumer must compute it for all. So it takes
 * NULL for a failure, and counts under encryption the failures that are reached. The application
 * fails if there are any.
 */
final class DeferredFailures {
  private static final Literal TRUE = new Literal(Type.BOOLEAN, true);
  private static final Literal FALSE = new Literal(Type.BOOLEAN, false);
  // These skip their later operands where the first is NULL.
  private static final Set<Builtin> STRICT =
      Set.of(
          Builtin.ADD,
          Builtin.SUBTRACT,
          Builtin.MULTIPLY,
          Builtin.EQUAL,
          Builtin.LESS,
          Builtin.LESS_OR_EQUAL,
          Builtin.GREATER,
          Builtin.GREATER_OR_EQUAL,
          Builtin.IN);

  private final boolean always;
  // For the conditions under which a record reaches them, the tests that are true where it fails.
  private final Map<List<Expression>, Set<Expression>> tests = new LinkedHashMap<>();

  /** Puts off every failure, or else those that a protected condition may spare a record. */
  DeferredFailures(boolean always) {
    this.always = always;
  }

  /** Returns true if a clear condition may fail, and a join does not need it as it is. */
  static boolean canWait(Expression condition, Relation records) {
    return Failing.isPossibleFor(condition)
        && !(records.hasJoin() && condition.contains(DeferredFailures::mayBeAKey));
  }

  /** Returns a clear condition that also keeps the records for which the given one fails. */
  static Expression orFails(Expression condition, Relation records) {
    return condition.conjuncts().stream()
        .map(
            part ->
                canWait(part, records)
                    ? test(Builtin.CASE, test(Builtin.FAILS, part), TRUE, part)
                    : part)
        .reduce((a, b) -> test(Builtin.AND, a, b))
        .orElseThrow();
  }

  /** Returns a clear value as opened columns, which fail only where the application uses them. */
  static Expression whenUsed(Expression clear, UnaryOperator<Expression> opened) {
    return Failing.isPossibleFor(clear)
        ? unless(
            opened.apply(test(Builtin.FAILS, clear)),
            opened.apply(Call.of(Builtin.TRIED, clear.type(), clear)))
        : opened.apply(clear);
  }

  /** Returns the value, after failing if any of the opened counts of failures is not zero. */
  Expression checked(Expression value, Function<Total, Expression> opened) {
    Expression result = value;
    for (Map.Entry<List<Expression>, Set<Expression>> next : tests.entrySet()) {
      Expression any =
          next.getValue().stream().reduce((a, b) -> test(Builtin.OR, a, b)).orElseThrow();
      Total count =
          new Total(Total.Kind.COUNT, List.of(), and(next.getKey(), any), Type.LONG, Overflow.FAIL);
      Literal zero = new Literal(Type.LONG, BigDecimal.ZERO);
      result = unless(test(Builtin.GREATER, opened.apply(count), zero), result);
    }
    return result;
  }

  /** Returns a condition on groups that is true or fails, if any failure was put off. */
  Optional<Expression> check(Function<Total, Expression> opened) {
    return tests.isEmpty() ? Optional.empty() : Optional.of(checked(TRUE, opened));
  }

  /** Restates conditions of which each is tested only where the earlier ones are true. */
  List<Expression> inTurn(List<Expression> conditions, List<Expression> reached) {
    List<Expression> all = reached;
    for (Expression condition : conditions) {
      all = and(all, tried(condition, all));
    }
    return all.subList(reached.size(), all.size());
  }

  Relation.Aggregate tried(Relation.Aggregate aggregate, List<Expression> reached) {
    return new Relation.Aggregate(
        aggregate.input(),
        aggregate.keys().stream()
            .map(key -> new Relation.Definition(key.column(), tried(key.expression(), reached)))
            .toList(),
        aggregate.aggregates().stream()
            .map(
                next ->
                    next.formula() == null
                        ? next
                        : new Relation.Aggregated(
                            next.column(),
                            next.call(),
                            next.formula()
                                .replace(
                                    part ->
                                        part instanceof Total total
                                            ? tried(total, reached)
                                            : null)))
            .toList());
  }

  /** Restates an expression that Spark computes for the records that meet some conditions. */
  Expression tried(Expression expression, List<Expression> reached) {
    if (expression instanceof Total total) {
      List<Expression> conditions = inTurn(total.conditions(), reached);
      List<Expression> counted = Stream.concat(reached.stream(), conditions.stream()).toList();
      return new Total(
          total.kind(),
          total.arguments().stream().map(argument -> tried(argument, counted)).toList(),
          conditions,
          total.type(),
          total.overflow());
    }
    if (!expression.isProtected() && !isWidening(expression)) {
      if (!isUnknown(reached) || !Failing.isPossibleFor(expression)) {
        return expression;
      }
      note(reached, test(Builtin.FAILS, expression));
      return Call.of(Builtin.TRIED, expression.type(), expression);
    }
    List<Expression> operands = new ArrayList<>();
    for (Expression operand : expression.operands()) {
      operands.add(tried(operand, reaching(expression, operands, reached)));
    }
    Expression restated = expression.withOperands(operands);
    return restated instanceof Call call ? withoutDivisionByZero(call, reached) : restated;
  }

  /** Outside ANSI mode a division differs only in that, unless its decimal can overflow. */
  private Expression withoutDivisionByZero(Call call, List<Expression> reached) {
    if (!Failing.mayDivideByZero(call)
        || call.operand(1).isProtected()
        || call.type().precision() == Type.MAX_PRECISION) {
      return call;
    }
    List<Expression> dividing = wherePresent(call.operand(0), reached);
    if (!isUnknown(dividing)) {
      return call;
    }
    Expression divisor = call.operand(1);
    note(dividing, test(Builtin.EQUAL, divisor, Literal.of(divisor.type(), BigDecimal.ZERO)));
    return new Call(call.function(), call.operands(), call.type(), false);
  }

  /** Returns the conditions under which a function computes the operand after the given ones. */
  private static List<Expression> reaching(
      Expression parent, List<Expression> earlier, List<Expression> reached) {
    if (!(parent instanceof Call call) || earlier.isEmpty()) {
      return reached;
    }
    if (STRICT.contains(call.function())) {
      return wherePresent(earlier.get(0), reached);
    }
    List<Expression> all = new ArrayList<>(reached);
    for (int at = 0; at < earlier.size(); at++) {
      Expression operand = earlier.get(at);
      if (call.function() == Builtin.AND) {
        all.add(test(Builtin.COALESCE, operand, TRUE));
      } else if (call.function() == Builtin.OR) {
        all.add(isNotTrue(operand));
      } else if (call.function() == Builtin.COALESCE) {
        all.add(test(Builtin.IS_NULL, operand));
      } else if (call.function() == Builtin.CASE && at % 2 == 0) {
        all.add(at == earlier.size() - 1 ? operand : isNotTrue(operand));
      }
    }
    return all;
  }

  private static List<Expression> wherePresent(Expression value, List<Expression> reached) {
    boolean mayBeNull =
        value.isProtected()
            && value.contains(
                part ->
                    part instanceof Expression.Protected column
                        ? column.nullable()
                        : part instanceof Expression.Column column
                            ? column.nullable()
                            : part instanceof Call call && call.function() == Builtin.CASE);
    return mayBeNull ? and(reached, Nulls.isPresent(value)) : reached;
  }

  private boolean isUnknown(List<Expression> reached) {
    return always || reached.stream().anyMatch(Expression::isProtected);
  }

  private void note(List<Expression> reached, Expression fails) {
    tests.computeIfAbsent(List.copyOf(reached), absent -> new LinkedHashSet<>()).add(fails);
  }

  /** Such a cast stays outermost, where lowering drops it to keep a number exact. */
  private static boolean isWidening(Expression clear) {
    return clear instanceof Call cast
        && cast.function() == Builtin.CAST
        && Exactness.keepsValue(cast)
        && Ranges.cannotOverflow(cast);
  }

  private static boolean mayBeAKey(Expression part) {
    return part instanceof Expression.Opaque opaque
        ? opaque.handle().equatesOperands()
        : part instanceof Call call
            && call.function() == Builtin.EQUAL
            && call.operands().stream()
                .allMatch(side -> side.contains(Expression.Column.class::isInstance));
  }

  private static Expression unless(Expression failed, Expression value) {
    Expression raise =
        Call.of(Builtin.RAISE, value.type(), new Literal(Type.STRING, Failing.MESSAGE));
    return Call.of(Builtin.CASE, value.type(), failed, raise, value);
  }

  private static Expression isNotTrue(Expression condition) {
    return test(Builtin.CASE, condition, FALSE, TRUE);
  }

  private static List<Expression> and(List<Expression> conditions, Expression last) {
    return Stream.concat(conditions.stream(), Stream.of(last)).toList();
  }

  private static Expression test(Builtin function, Expression... operands) {
    return Call.of(function, Type.BOOLEAN, operands);
  }
}
