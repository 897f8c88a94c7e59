package io.authcsher.query.lower;

import io.authcsher.query.lower.Lowered.Operand;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Type;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Lowers the comparison of a protected column with a value that differs from record to record. */
final class Comparisons {
  private static final Set<Builtin> FUNCTIONS =
      Set.of(
          Builtin.EQUAL,
          Builtin.LESS,
          Builtin.LESS_OR_EQUAL,
          Builtin.GREATER,
          Builtin.GREATER_OR_EQUAL);

  private static final double FAR = 1e308;

  /** A column under casts that keep its value, or that round it just once. */
  private record Side(Protected column, Bound.Rounding rounding) {}

  /**
   * Holds two polynomials. One is 1 where the first operand is less than the second, and the other
   * where it is at most that.
   */
  private record Order(Polynomial less, Polynomial atMost) {
    Order reversed() {
      return new Order(Polynomial.ONE.minus(atMost), Polynomial.ONE.minus(less));
    }
  }

  private Comparisons() {}

  static boolean isComparison(Call call) {
    return FUNCTIONS.contains(call.function());
  }

  /** Returns the comparison that means the same once its operands have changed places. */
  static Builtin mirrored(Builtin order) {
    return switch (order) {
      case LESS -> Builtin.GREATER;
      case LESS_OR_EQUAL -> Builtin.GREATER_OR_EQUAL;
      case GREATER -> Builtin.LESS;
      case GREATER_OR_EQUAL -> Builtin.LESS_OR_EQUAL;
      default -> order;
    };
  }

  /**
   * Returns nothing for any other call.
   *
   * @param presence gives what is 1 where a clear expression is not NULL
   * @param input makes a clear expression an input, and gives its position
   */
  static Optional<Operand> lower(
      Call call, Function<Expression, Polynomial> presence, ToIntFunction<Expression> input) {
    if (!FUNCTIONS.contains(call.function())
        || call.operands().stream().anyMatch(Literal.class::isInstance)) {
      return Optional.empty();
    }
    int own = call.operand(0).isProtected() ? 0 : 1;
    Expression other = call.operand(1 - own);
    Side side = sideOf(call.operand(own)).orElse(null);
    if (side == null || !isOrdered(other.type())) {
      return Optional.empty();
    }
    Polynomial present = Categories.presence(side.column());
    if (other.isProtected()) {
      return sideOf(other)
          .filter(second -> areAlike(side, second))
          .map(
              second ->
                  result(
                      call,
                      order(side.column().id(), second.column().id()),
                      present.times(Categories.presence(second.column()))));
    }
    int position = input.applyAsInt(finite(other));
    Order order =
        order(side.column().id(), orEqual -> Bound.input(position, orEqual, side.rounding()));
    return Optional.of(
        result(call, own == 0 ? order : order.reversed(), present.times(presence.apply(other))));
  }

  /**
   * Clamps a clear float to finite numbers. That changes no comparison, since Spark sorts NaN above
   * the infinities and no stored value comes near either.
   */
  private static Expression finite(Expression clear) {
    if (!clear.type().isFloating()) {
      return clear;
    }
    Expression above =
        Call.of(
            Builtin.GREATEST,
            Type.DOUBLE,
            Call.of(Builtin.CAST, Type.DOUBLE, clear),
            new Literal(Type.DOUBLE, -FAR));
    return Call.of(Builtin.LEAST, Type.DOUBLE, above, new Literal(Type.DOUBLE, FAR));
  }

  private static Operand result(Call call, Order order, Polynomial present) {
    Polynomial truth =
        switch (call.function()) {
          case LESS -> order.less();
          case LESS_OR_EQUAL -> order.atMost();
          case GREATER -> order.reversed().less();
          case GREATER_OR_EQUAL -> order.reversed().atMost();
          default -> order.atMost().minus(order.less());
        };
    return new Operand(truth.times(present), present);
  }

  /** The lower id comes first, so that both directions share the keeper's bits. */
  private static Order order(int first, int second) {
    if (first == second) {
      return new Order(Polynomial.ZERO, Polynomial.ONE);
    }
    return first < second
        ? order(first, orEqual -> Bound.column(second, orEqual))
        : order(second, first).reversed();
  }

  private static Order order(int column, Function<Boolean, Bound> bound) {
    return new Order(
        Polynomial.of(Factor.below(column, bound.apply(false))),
        Polynomial.of(Factor.below(column, bound.apply(true))));
  }

  /**
   * Two columns are compared as they are stored, and without a rounding. Whether their files allow
   * that is for the engine to say.
   */
  private static boolean areAlike(Side a, Side b) {
    return a.rounding() == b.rounding()
        && a.column().type().scale() == b.column().type().scale()
        && Stream.of(a, b)
            .allMatch(side -> side.rounding() == Bound.Rounding.of(side.column().type()));
  }

  private static Optional<Side> sideOf(Expression expression) {
    if (expression instanceof Protected column) {
      return Optional.of(new Side(column, Bound.Rounding.of(column.type())))
          .filter(side -> isOrdered(column.type()));
    }
    if (!(expression instanceof Call cast) || cast.function() != Builtin.CAST) {
      return Optional.empty();
    }
    Type from = cast.operand(0).type();
    Type to = cast.type();
    Optional<Side> inner = sideOf(cast.operand(0));
    if (from.equals(to) || (from.equals(Type.FLOAT) && to.equals(Type.DOUBLE))) {
      return inner;
    }
    if (from.isExact() && to.isExact()) {
      return inner.filter(side -> Ranges.cannotOverflow(cast));
    }
    return (from.isExact() && to.equals(Type.DOUBLE)) || (from.isInteger() && to.equals(Type.FLOAT))
        ? inner.map(side -> new Side(side.column(), Bound.Rounding.of(to)))
        : Optional.empty();
  }

  static boolean isOrdered(Type type) {
    return type.isNumber() || type.isDateOrTime();
  }
}
