package io.authcsher.query.split;

import io.authcsher.query.lower.Exactness;
import io.authcsher.query.lower.Nulls;
import io.authcsher.query.lower.Ranges;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Recognises the functions whose result gives away their one protected operand. Opening that
 * operand discloses nothing more, and lets Spark itself compute the digits.
 */
final class Lossless {
  private static final Range FINITE_EXPONENTS = Range.of(-700, 700);

  private Lossless() {}

  /** Returns an equal call whose protected operand follows from its result, if there is one. */
  static Optional<Call> restate(Expression expression) {
    if (!(expression instanceof Call call)
        || call.operands().stream().filter(Expression::isProtected).count() != 1) {
      return Optional.empty();
    }
    if (call.function().withoutTry() == Builtin.DIVIDE) {
      return division(call);
    }
    return Optional.of(call).filter(Lossless::losesNothing);
  }

  static Expression protectedOperand(Call call) {
    return call.operands().stream().filter(Expression::isProtected).findFirst().orElseThrow();
  }

  private static boolean losesNothing(Call call) {
    Expression operand = protectedOperand(call);
    List<Expression> others = new ArrayList<>(call.operands());
    others.remove(operand);
    if (!others.stream().allMatch(other -> other instanceof Literal known && known.hasNumber())) {
      return false;
    }
    BigDecimal constant = others.isEmpty() ? BigDecimal.ZERO : ((Literal) others.get(0)).number();
    boolean first = call.operand(0).isProtected();
    Type type = call.type();
    return switch (call.function()) {
      case NEGATE, CBRT, DATE_ADD, DATE_SUB -> true;
      case ADD, SUBTRACT -> type.isExact() && Ranges.places(operand) <= type.scale();
      case MULTIPLY ->
          constant.signum() != 0
              && (type.isFloating()
                  || Ranges.places(operand) + Ranges.places(others.get(0)) <= type.scale());
      case ABS, SQRT, LN, LOG2, LOG10 -> has(operand, range -> range.least().signum() >= 0);
      case EXP -> has(operand, FINITE_EXPONENTS::contains);
      case ROUND, BROUND, FLOOR, CEIL ->
          first && operand.type().isExact() && Ranges.places(operand) <= constant.intValue();
      case CAST, TRY_CAST ->
          Exactness.keepsValue(call)
              || (type.equals(Type.STRING) && operand.type().kind() != Type.Kind.TIMESTAMP);
      default -> false;
    };
  }

  /** A quotient gives its dividend away only where the divisor is neither zero nor NULL. */
  private static Optional<Call> division(Call call) {
    Expression dividend = call.operand(0);
    Expression divisor = call.operand(1);
    if (divisor.isProtected() || !keepsEveryDigit(call)) {
      return Optional.empty();
    }
    if (divisor instanceof Literal known && known.hasNumber() && known.number().signum() != 0) {
      return Optional.of(call);
    }
    Expression isZero =
        Call.of(Builtin.EQUAL, Type.BOOLEAN, divisor, Literal.of(divisor.type(), BigDecimal.ZERO));
    List<Expression> branches =
        new ArrayList<>(List.of(Call.of(Builtin.NOT, Type.BOOLEAN, isZero), dividend));
    if (call.ansi()) {
      // Any dividend but NULL makes the application fail, as Spark would.
      branches.add(Call.of(Builtin.AND, Type.BOOLEAN, isZero, Nulls.isPresent(dividend)));
      branches.add(Literal.of(dividend.type(), BigDecimal.ZERO));
    }
    Expression guarded = new Call(Builtin.CASE, branches, dividend.type(), false);
    return Optional.of((Call) call.withOperands(List.of(guarded, divisor)));
  }

  private static boolean keepsEveryDigit(Call division) {
    int spare = division.type().scale() - Ranges.places(division.operand(0));
    return division.type().isFloating()
        || has(
            division.operand(1),
            range -> range.magnitude().compareTo(BigDecimal.ONE.scaleByPowerOfTen(spare)) <= 0);
  }

  private static boolean has(Expression expression, Predicate<Range> test) {
    return Ranges.of(expression).filter(test).isPresent();
  }
}
