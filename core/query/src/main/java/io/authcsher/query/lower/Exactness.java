package io.authcsher.query.lower;

import io.authcsher.query.lower.Lowered.Obstacle;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Type;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Decides which functions Spark computes as real numbers would, so that a polynomial gives its
 * digits. Doubles count as real numbers, since they round only in their sixteenth digit.
 */
public final class Exactness {
  private static final Range WHOLE_FLOATS = Range.of(-(1 << 24), 1 << 24);

  private Exactness() {}

  /** Returns true if the function is a sum of products of its operands. */
  static boolean isPolynomial(Call call) {
    return switch (call.function().withoutTry()) {
      case CASE, COALESCE, IS_NULL, IS_NOT_NULL, NOT, AND, OR -> true;
      case NEGATE -> call.type().isNumber();
      case ADD, SUBTRACT, MULTIPLY -> isUnrounded(call);
      case DIVIDE -> !call.operand(1).isProtected() && isUnrounded(call);
      case ABS ->
          Ranges.of(call.operand(0)).filter(range -> range.least().signum() >= 0).isPresent();
      case POWER -> exponent(call).isPresent();
      case CAST -> keepsValue(call);
      default -> false;
    };
  }

  /** Returns true if a cast leaves every value of its operand the same number. */
  public static boolean keepsValue(Call cast) {
    Type from = cast.operand(0).type();
    Type to = cast.type();
    if (from.equals(to)) {
      return true;
    }
    if (!to.isNumber() || !(from.isNumber() || from.equals(Type.BOOLEAN))) {
      return false;
    }
    if (to.equals(Type.DOUBLE)) {
      return true;
    }
    if (from.equals(Type.BOOLEAN)) {
      return to.isFloating() || Range.of(to).orElseThrow().contains(Range.of(0, 1));
    }
    if (to.equals(Type.FLOAT)) {
      return from.isInteger()
          && Ranges.of(cast.operand(0)).filter(WHOLE_FLOATS::contains).isPresent();
    }
    // Spark's own widening stops at 38 digits, so it may make a cast that could overflow.
    return Ranges.placesBeforeRounding(cast) <= to.scale()
        && (Ranges.cannotOverflow(cast)
            || (cast.function() == Builtin.CAST && to.precision() == Type.MAX_PRECISION));
  }

  static OptionalInt exponent(Call power) {
    return power.operand(1) instanceof Literal literal
            && literal.value() instanceof Double exponent
            && exponent == Math.rint(exponent)
            && exponent >= 1
            && exponent <= Polynomial.MAX_DEGREE
        ? OptionalInt.of(exponent.intValue())
        : OptionalInt.empty();
  }

  /** Explains why arithmetic that {@link #isPolynomial} turned down is not one. */
  static Optional<Obstacle> obstacle(Call call) {
    Builtin function = call.function().withoutTry();
    if (function == Builtin.DIVIDE && call.operand(1).isProtected()) {
      return Optional.of(
          new Obstacle(call, "it divides by a protected value", "Divide the aggregates instead."));
    }
    boolean arithmetic =
        switch (function) {
          case ADD, SUBTRACT, MULTIPLY, DIVIDE -> call.type().isNumber();
          case CAST -> call.type().isNumber() && call.operand(0).type().isNumber();
          default -> false;
        };
    if (!arithmetic) {
      return Optional.empty();
    }
    if (call.type().isExact() && Ranges.placesBeforeRounding(call) <= call.type().scale()) {
      return Optional.of(
          new Obstacle(
              call,
              "a record's value may overflow " + call.type(),
              "Use a wider type, or write the table with narrower bounds."));
    }
    return Optional.of(
        new Obstacle(
            call,
            "Spark rounds it to %s for each record".formatted(call.type()),
            function == Builtin.CAST
                ? "Cast to DOUBLE or to a wider decimal, or cast the aggregate instead."
                : "Cast an operand to DOUBLE, or do that arithmetic on the aggregate."));
  }

  private static boolean isUnrounded(Call call) {
    if (!call.type().isExact()) {
      return call.type().equals(Type.DOUBLE);
    }
    boolean overflowIsNull = call.function() != call.function().withoutTry();
    return Ranges.placesBeforeRounding(call) <= call.type().scale()
        && (!overflowIsNull || Ranges.cannotOverflow(call));
  }
}
