package io.authcsher.query.lower;

import io.authcsher.query.lower.Lowered.Operand;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * Lowers the comparison of a function of one protected column with a clear value. The column's
 * bounds are cut into slopes, on each of which the function only rises or only falls. There the
 * outcome changes at one value of the column, which the consumer finds for each record.
 */
final class Slopes {
  private static final int MAX_SLOPES = 8;

  /** Lowers the clear parts of the comparison. */
  record Clears(
      Function<Expression, Operand> truth, Polynomial presence, ToIntFunction<Expression> input) {}

  /** The direction is 1 where the function rises, -1 where it falls, and 0 where it is flat. */
  private record Slope(Range range, int direction) {}

  private final Protected column;
  private final Expression function;
  private final Buckets proofs;
  private final Ranks ranks;
  private final List<Slope> slopes = new ArrayList<>();

  private Slopes(Protected column, Expression function, Folder folder) {
    this.column = column;
    this.function = function;
    this.proofs = new Buckets(column, folder);
    this.ranks = new Ranks(column.type());
  }

  /** Returns nothing unless it is a function of one column and constants, with few slopes. */
  static Optional<Slopes> of(Expression function, Folder folder) {
    List<Expression> leaves =
        function
            .walk()
            .filter(part -> !(part instanceof Call || part instanceof Literal))
            .distinct()
            .toList();
    if (leaves.size() != 1
        || !(leaves.get(0) instanceof Protected column)
        || !Comparisons.isOrdered(column.type())
        || !hasValueBeyond(column)) {
      return Optional.empty();
    }
    try {
      return Optional.of(new Slopes(column, function, folder)).filter(Slopes::cut);
    } catch (Refusal failsForSomeValue) {
      // Encrypted arithmetic cannot fail for one record, as Spark's would.
      return Optional.empty();
    }
  }

  /** Lowers a comparison that has the function first, and the clear value second. */
  Operand compare(Builtin order, Expression other, Clears clears) {
    Polynomial present = Categories.presence(column);
    Function<Expression, Operand> where =
        value -> clears.truth().apply(Call.of(order, Type.BOOLEAN, value, other));
    Operand result =
        column.nullable() && !proofs.atNull(function).equals(new Literal(function.type(), null))
            ? where.apply(proofs.atNull(function)).where(Polynomial.ONE.minus(present))
            : Operand.NULL;
    for (int at = 0; at < slopes.size(); at++) {
      Slope slope = slopes.get(at);
      Polynomial before = below(at);
      Polynomial inside = below(at + 1).minus(before);
      Operand own;
      if (slope.direction() == 0) {
        own = where.apply(proofs.at(function, slope.range().least())).where(inside);
      } else {
        Function<Builtin, Polynomial> holds =
            test -> {
              boolean atTheTop =
                  (test == Builtin.GREATER || test == Builtin.GREATER_OR_EQUAL)
                      == (slope.direction() > 0);
              Polynomial lower = belowCrossing(slope, test, atTheTop, other, clears).minus(before);
              return atTheTop ? inside.minus(lower) : lower;
            };
        Polynomial truth =
            order == Builtin.EQUAL
                ? holds.apply(Builtin.LESS_OR_EQUAL).minus(holds.apply(Builtin.LESS))
                : holds.apply(order);
        own = new Operand(truth, inside).where(clears.presence());
      }
      result = result.orElse(own.where(present));
    }
    return result;
  }

  private Polynomial belowCrossing(
      Slope slope, Builtin order, boolean holdsAbove, Expression other, Clears clears) {
    Column tried = new Column(Crossing.TRIED, column.name(), column.type(), false);
    Expression test =
        Call.of(
            order,
            Type.BOOLEAN,
            function.replace(part -> part instanceof Protected ? tried : null),
            new Column(Crossing.OPERAND, "", other.type(), true));
    Crossing crossing =
        new Crossing(
            column.type(),
            slope.range(),
            holdsAbove ? test : Call.of(Builtin.NOT, Type.BOOLEAN, test));
    int position =
        clears
            .input()
            .applyAsInt(
                new Expression.Opaque(crossing, List.of(other), typeOfCrossing(column), false));
    return Polynomial.of(
        Factor.below(column.id(), Bound.input(position, false, Bound.Rounding.of(column.type()))));
  }

  /** Returns what is 1 where the column is on an earlier slope than that one. */
  private Polynomial below(int slope) {
    if (slope == 0 || slope == slopes.size()) {
      return slope == 0 ? Polynomial.ZERO : Polynomial.ONE;
    }
    return Polynomial.of(
        Factor.below(
            column.id(),
            Bound.constant(slopes.get(slope).range().least(), Bound.Rounding.of(column.type()))));
  }

  /** Returns false if there are too many slopes. */
  private boolean cut() {
    if (column.nullable()) {
      proofs.atNull(function);
    }
    BigInteger last = ranks.rankOf(column.bounds().most());
    BigInteger start = ranks.rankOf(column.bounds().least());
    while (start.compareTo(last) <= 0 && slopes.size() < MAX_SLOPES) {
      BigInteger end =
          ranks.endFrom(
              start, last, range -> proofs.isConstant(function, range) || directionOn(range) != 0);
      Range range = new Range(ranks.numberOf(start), ranks.numberOf(end));
      slopes.add(new Slope(range, directionOn(range)));
      start = end.add(BigInteger.ONE);
    }
    return start.compareTo(last) > 0;
  }

  /** Returns 0 also if no direction can be proved. */
  private int directionOn(Range range) {
    return proofs.at(function, range.least()) instanceof Literal from
            && from.hasNumber()
            && proofs.at(function, range.most()) instanceof Literal to
            && to.hasNumber()
            && proofs.isMonotone(function, range)
        ? to.number().compareTo(from.number())
        : 0;
  }

  /**
   * Returns true if the type has a value above the column's bounds. A test that holds nowhere needs
   * one as its crossing.
   */
  private static boolean hasValueBeyond(Protected column) {
    BigDecimal most = column.bounds().most();
    return Range.of(typeOfCrossing(column))
        .map(limits -> most.compareTo(limits.most()) < 0)
        .orElse(column.type().equals(Type.DOUBLE) || most.floatValue() < Float.MAX_VALUE);
  }

  private static Type typeOfCrossing(Protected column) {
    return column.type().isFloating()
        ? Type.DOUBLE
        : Type.decimal(Type.MAX_PRECISION, column.type().scale());
  }
}
