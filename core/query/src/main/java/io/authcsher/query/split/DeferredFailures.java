package io.authcsher.query.split;

import io.authcsher.query.lower.Failing;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Moves the failures of clear expressions from the consumer to the application, which fails if a
 * record that Spark would have failed for is among those that it opens. An instance collects the
 * failures of one aggregate, which are counted under encryption as one sum.
 */
final class DeferredFailures {
  private final List<Tried> filter;
  private final Set<Expression> ofKeys = new LinkedHashSet<>();
  private final Set<Expression> ofTotals = new LinkedHashSet<>();

  /** Takes the protected filter's conditions, in the order in which Spark tests them. */
  DeferredFailures(List<Expression> conditions) {
    this.filter = inTurn(conditions, false);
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
                    ? Call.of(Builtin.CASE, Type.BOOLEAN, fails(part), Tried.TRUE, part)
                    : part)
        .reduce((a, b) -> Call.of(Builtin.AND, Type.BOOLEAN, a, b))
        .orElseThrow();
  }

  /** Returns a clear value as opened columns, which fail only where the application uses them. */
  static Expression whenUsed(Expression clear, UnaryOperator<Expression> opened) {
    return Failing.isPossibleFor(clear)
        ? unless(
            opened.apply(fails(clear)), opened.apply(Call.of(Builtin.TRIED, clear.type(), clear)))
        : opened.apply(clear);
  }

  /** Returns what ends the query where an opened condition is true, and is the value elsewhere. */
  static Expression unless(Expression failed, Expression value) {
    Expression raise =
        Call.of(Builtin.RAISE, value.type(), new Literal(Type.STRING, Failing.MESSAGE));
    return Call.of(Builtin.CASE, value.type(), failed, raise, value);
  }

  List<Expression> conditions() {
    return valuesOf(filter);
  }

  Expression key(Expression key) {
    Tried tried = Tried.of(key, !filter.isEmpty());
    if (tried.canFail()) {
      ofKeys.add(tried.fails());
    }
    return tried.value();
  }

  /** Returns the conditions of the filter, and those that keep a failing key out of any group. */
  List<Expression> narrowing() {
    return Stream.concat(conditions().stream(), ofKeys.stream().map(Tried::isNotTrue)).toList();
  }

  /** Only a total that the query uses may come here, since Spark computes no other. */
  Total total(Total total) {
    List<Tried> conditions = inTurn(total.conditions(), !filter.isEmpty());
    boolean maySkip =
        !filter.isEmpty() || total.conditions().stream().anyMatch(Expression::isProtected);
    List<Tried> arguments =
        total.arguments().stream().map(argument -> Tried.of(argument, maySkip)).toList();
    ofTotals.add(failsAfter(conditions, arguments.stream().map(Tried::fails)));
    return new Total(
        total.kind(), valuesOf(arguments), valuesOf(conditions), total.type(), total.overflow());
  }

  /** Returns what is true for the records that fail the query, if any can. */
  Optional<Expression> failing() {
    return Optional.of(failsAfter(filter, Stream.concat(ofKeys.stream(), ofTotals.stream())))
        .filter(fails -> !fails.equals(Tried.FALSE));
  }

  /**
   * Returns a clear condition that ends the query for any record that could fail, whatever its
   * protected values are. Under a rule, whether one does fail must not show.
   */
  static Expression unlessAnyCould(Expression fails) {
    return unless(withoutProtectedGates(fails), Tried.TRUE);
  }

  private static Expression withoutProtectedGates(Expression fails) {
    if (!fails.isProtected()) {
      return fails;
    }
    Call call = (Call) fails;
    Expression later = withoutProtectedGates(call.operand(1));
    if (call.function() == Builtin.OR) {
      return Tried.either(withoutProtectedGates(call.operand(0)), later);
    }
    return call.operand(0).isProtected() ? later : Tried.where(call.operand(0), later);
  }

  private static List<Tried> inTurn(List<Expression> conditions, boolean maySkip) {
    List<Tried> all = new ArrayList<>();
    boolean unknown = maySkip;
    for (Expression condition : conditions) {
      all.add(Tried.of(condition, unknown));
      unknown |= condition.isProtected();
    }
    return all;
  }

  /** A record fails in one of the conditions, or else meets them all and fails later. */
  private static Expression failsAfter(List<Tried> conditions, Stream<Expression> later) {
    Expression fails = later.reduce(Tried.FALSE, Tried::either);
    for (int at = conditions.size() - 1; at >= 0; at--) {
      Tried condition = conditions.get(at);
      fails = Tried.either(condition.fails(), Tried.where(condition.value(), fails));
    }
    return fails;
  }

  private static List<Expression> valuesOf(List<Tried> all) {
    return all.stream().map(Tried::value).toList();
  }

  private static Expression fails(Expression clear) {
    return Call.of(Builtin.FAILS, Type.BOOLEAN, clear);
  }

  private static boolean mayBeAKey(Expression part) {
    return part instanceof Expression.Opaque opaque
        ? opaque.handle().equatesOperands()
        : part instanceof Call call
            && call.function() == Builtin.EQUAL
            && call.operands().stream()
                .allMatch(side -> side.contains(Expression.Column.class::isInstance));
  }
}
