package io.authcsher.query.lower;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Range;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.BinaryOperator;

/**
 * Tells what public bounds and types say about the size and the decimal places of an expression.
 */
public final class Ranges {
  private Ranges() {}

  /** Returns a range that holds every value of the expression, if one is known. */
  public static Optional<Range> of(Expression expression) {
    if (expression instanceof Expression.Protected column) {
      return Optional.of(column.bounds());
    }
    if (expression instanceof Literal literal && literal.hasNumber()) {
      return Optional.of(new Range(literal.number(), literal.number()));
    }
    Optional<Range> ofType = Range.of(expression.type());
    return expression instanceof Call call
        ? ofRealNumbers(call)
            .filter(range -> ofType.map(limits -> limits.contains(range)).orElse(true))
            .or(() -> ofType)
        : ofType;
  }

  /** Returns true if the result is sure to fit its type. */
  public static boolean cannotOverflow(Call call) {
    return call.type().isFloating()
        || ofRealNumbers(call)
            .flatMap(range -> Range.of(call.type()).filter(limits -> limits.contains(range)))
            .isPresent();
  }

  /** Returns the most decimal places that a value of an integer or decimal expression has. */
  public static int places(Expression expression) {
    int declared = expression.type().scale();
    if (expression instanceof Literal literal && literal.hasNumber()) {
      return Math.max(0, literal.number().stripTrailingZeros().scale());
    }
    return expression instanceof Call call
        ? Math.min(declared, placesBeforeRounding(call))
        : declared;
  }

  /** Returns the decimal places of the true result, or a huge number if they may never end. */
  static int placesBeforeRounding(Call call) {
    if (call.operands().stream().anyMatch(operand -> operand.type().isFloating())) {
      return Integer.MAX_VALUE;
    }
    return switch (call.function().withoutTry()) {
      case NEGATE, ABS -> places(call.operand(0));
      case CAST -> call.operand(0).type().isExact() ? places(call.operand(0)) : Integer.MAX_VALUE;
      case ADD, SUBTRACT -> Math.max(places(call.operand(0)), places(call.operand(1)));
      case MULTIPLY -> places(call.operand(0)) + places(call.operand(1));
      case DIVIDE ->
          Reciprocals.exact(call.operand(1))
              .map(inverse -> places(call.operand(0)) + Math.max(0, inverse.scale()))
              .orElse(Integer.MAX_VALUE);
      default -> Integer.MAX_VALUE;
    };
  }

  /** Returns the range that the result would have if its type could hold any number. */
  private static Optional<Range> ofRealNumbers(Call call) {
    if (!call.type().isFloating() && placesBeforeRounding(call) > call.type().scale()) {
      return Optional.empty();
    }
    Builtin function = call.function().withoutTry();
    return switch (function) {
      case CAST ->
          call.operand(0).type().isNumber() && call.type().isNumber()
              ? of(call.operand(0))
              : Optional.empty();
      case NEGATE -> of(call.operand(0)).map(Range::negated);
      case ABS -> of(call.operand(0)).map(range -> new Range(BigDecimal.ZERO, range.magnitude()));
      case ADD -> ofBoth(call, Range::plus);
      case SUBTRACT -> ofBoth(call, (first, second) -> first.plus(second.negated()));
      case MULTIPLY ->
          ofBoth(call, Range::times)
              .map(
                  range ->
                      call.operand(0).equals(call.operand(1))
                          ? new Range(range.least().max(BigDecimal.ZERO), range.most())
                          : range);
      case DIVIDE ->
          Reciprocals.exact(call.operand(1))
              .flatMap(
                  inverse ->
                      of(call.operand(0)).map(range -> range.times(new Range(inverse, inverse))));
      default -> Optional.empty();
    };
  }

  private static Optional<Range> ofBoth(Call call, BinaryOperator<Range> combine) {
    return of(call.operand(0))
        .flatMap(first -> of(call.operand(1)).map(second -> combine.apply(first, second)));
  }
}
