package io.authcsher.query.lower;

import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Sql;

/** An expression over one record as polynomials, or the reason that it has none. */
public sealed interface Lowered {
  /** Returns the polynomials, or refuses the query. */
  Operand require();

  /**
   * An expression that can be computed under encryption.
   *
   * @param value its number, which is 1 for true, and 0 for false and for NULL
   * @param presence 1 where it is not NULL, and 0 where it is
   */
  record Operand(Polynomial value, Polynomial presence) implements Lowered {
    static final Operand NULL = new Operand(Polynomial.ZERO, Polynomial.ZERO);

    @Override
    public Operand require() {
      return this;
    }

    Operand plus(Operand other) {
      return new Operand(
          value.times(other.presence).plus(other.value.times(presence)),
          presence.times(other.presence));
    }

    Operand times(Operand other) {
      return new Operand(value.times(other.value), presence.times(other.presence));
    }

    Operand negated() {
      return new Operand(Polynomial.ZERO.minus(value), presence);
    }

    /** Returns this where the filter is 1, and NULL where it is 0. */
    Operand where(Polynomial filter) {
      return new Operand(value.times(filter), presence.times(filter));
    }

    /** Joins two operands of which at most one is present for any record. */
    Operand orElse(Operand other) {
      return new Operand(value.plus(other.value), presence.plus(other.presence));
    }

    Operand not() {
      return new Operand(presence.minus(value), presence);
    }

    /** Returns true where both are true, and false where either is false. */
    Operand and(Operand other) {
      Polynomial both = value.times(other.value);
      Polynomial first = not().value;
      Polynomial second = other.not().value;
      return new Operand(both, both.plus(first).plus(second).minus(first.times(second)));
    }
  }

  /** The smallest part of an expression that cannot be computed under encryption. */
  record Obstacle(Expression part, String cause, String remedy) implements Lowered {
    @Override
    public Operand require() {
      throw refusal();
    }

    public Refusal refusal() {
      return Refusal.of(Sql.of(part), cause, remedy);
    }
  }
}
