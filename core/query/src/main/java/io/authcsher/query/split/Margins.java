package io.authcsher.query.split;

import static java.util.Objects.requireNonNull;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries the margins of noised sums through the arithmetic that follows them.
 *
 * @param ofColumn gives an opened column's margin, or null if it has no noise
 */
record Margins(Function<Column, @Nullable Expression> ofColumn) {
  private static final Literal ZERO = new Literal(Type.DOUBLE, 0.0);
  private static final Literal UNKNOWN = new Literal(Type.DOUBLE, null);

  /** Returns how far a value can be from the true one while its sums are within their margins. */
  Expression of(Expression value) {
    if (!isNoised(value)) {
      return ZERO;
    }
    if (value instanceof Column column) {
      return requireNonNull(ofColumn.apply(column));
    }
    return value instanceof Call call && call.type().isNumber() ? ofCall(call) : UNKNOWN;
  }

  private boolean isNoised(Expression value) {
    return value.contains(part -> part instanceof Column column && ofColumn.apply(column) != null);
  }

  private Expression ofCall(Call call) {
    Expression first = call.operand(0);
    Expression last = call.operand(call.operands().size() - 1);
    return switch (call.function().withoutTry()) {
      case NEGATE, ABS -> of(first);
      case COALESCE -> ofFirstPresent(call.operands());
      case CAST ->
          call.type().isFloating() || call.type().scale() >= placesOf(first.type())
              ? of(first)
              : rounded(first, call.type().scale());
      case ROUND, BROUND ->
          last instanceof Literal places && places.hasNumber()
              ? rounded(first, places.number().intValue())
              : UNKNOWN;
      case ADD, SUBTRACT -> real(Builtin.ADD, of(first), of(last));
      case MULTIPLY ->
          real(
              Builtin.ADD,
              real(Builtin.MULTIPLY, size(first), of(last)),
              real(Builtin.MULTIPLY, real(Builtin.ADD, size(last), of(last)), of(first)));
      case DIVIDE -> ofQuotient(call, first, last);
      case SQRT -> ofRoot(first);
      case CASE -> ofChoice(call);
      default -> UNKNOWN;
    };
  }

  private Expression ofFirstPresent(List<Expression> values) {
    List<Expression> branches = new ArrayList<>();
    for (Expression value : values) {
      branches.add(Call.of(Builtin.IS_NOT_NULL, Type.BOOLEAN, value));
      // If an earlier value has noise, that may be why it is NULL, so the margin is unknown.
      branches.add(
          values.stream().limit(branches.size() / 2).anyMatch(this::isNoised)
              ? UNKNOWN
              : of(value));
    }
    return new Call(Builtin.CASE, branches, Type.DOUBLE, false);
  }

  private Expression rounded(Expression value, int places) {
    return real(Builtin.ADD, of(value), new Literal(Type.DOUBLE, Math.pow(10, -places)));
  }

  /** There is no margin if the divisor could be zero. */
  private Expression ofQuotient(Call quotient, Expression dividend, Expression divisor) {
    Expression least = real(Builtin.SUBTRACT, size(divisor), of(divisor));
    Expression shift =
        real(Builtin.ADD, of(dividend), real(Builtin.MULTIPLY, size(quotient), of(divisor)));
    return real(
        Builtin.CASE,
        Call.of(Builtin.GREATER, Type.BOOLEAN, least, ZERO),
        real(Builtin.DIVIDE, shift, least));
  }

  private Expression ofRoot(Expression square) {
    Expression root = real(Builtin.SQRT, size(square));
    Expression least =
        real(Builtin.GREATEST, real(Builtin.SUBTRACT, size(square), of(square)), ZERO);
    Expression above =
        real(
            Builtin.SUBTRACT,
            real(Builtin.SQRT, real(Builtin.ADD, size(square), of(square))),
            root);
    // Adding the margin times zero keeps an unknown margin NULL, which GREATEST would skip.
    return real(
        Builtin.ADD,
        real(Builtin.GREATEST, above, real(Builtin.SUBTRACT, root, real(Builtin.SQRT, least))),
        real(Builtin.MULTIPLY, of(square), ZERO));
  }

  /** Noise could choose another branch, which is harmless only if that gives no number. */
  private Expression ofChoice(Call choice) {
    List<Expression> operands = new ArrayList<>(choice.operands());
    boolean noisedTest = false;
    int numbers = 0;
    for (int at = 0; at < operands.size(); at++) {
      if (at % 2 == 0 && at < operands.size() - 1) {
        noisedTest |= isNoised(operands.get(at));
      } else {
        numbers += operands.get(at) instanceof Literal literal && !literal.hasNumber() ? 0 : 1;
        operands.set(at, of(operands.get(at)));
      }
    }
    return noisedTest && numbers > 1
        ? UNKNOWN
        : new Call(Builtin.CASE, operands, Type.DOUBLE, false);
  }

  private static int placesOf(Type type) {
    return type.isFloating() ? Integer.MAX_VALUE : type.scale();
  }

  private static Expression size(Expression value) {
    return real(Builtin.ABS, real(Builtin.CAST, value));
  }

  private static Expression real(Builtin function, Expression... operands) {
    return Call.of(function, Type.DOUBLE, operands);
  }
}
