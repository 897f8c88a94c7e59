package io.authcsher.query.lower;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;

/** Under encryption, a division is a product with the reciprocal of a clear divisor. */
public final class Reciprocals {
  /** These are more digits than a double has, and few enough to be cheap. */
  private static final MathContext DIGITS = new MathContext(18);

  private Reciprocals() {}

  /** Returns the reciprocal of a constant other than zero, to 18 digits. */
  static Optional<BigDecimal> rounded(Expression divisor) {
    return divisor instanceof Literal literal
            && literal.hasNumber()
            && literal.number().signum() != 0
        ? Optional.of(BigDecimal.ONE.divide(literal.number(), DIGITS).stripTrailingZeros())
        : Optional.empty();
  }

  /** Returns the reciprocal of a constant such as 4 or 100, whose digits end. */
  static Optional<BigDecimal> exact(Expression divisor) {
    return rounded(divisor)
        .filter(
            inverse ->
                inverse.multiply(((Literal) divisor).number()).compareTo(BigDecimal.ONE) == 0);
  }

  /** Returns a double that fails or is NULL for a divisor of zero, just as the division does. */
  public static Expression ofDivisor(Call division) {
    Expression divisor = division.operand(1);
    return new Call(
        division.function(),
        List.of(
            new Literal(Type.DOUBLE, 1.0),
            divisor.type().equals(Type.DOUBLE)
                ? divisor
                : Call.of(Builtin.CAST, Type.DOUBLE, divisor)),
        Type.DOUBLE,
        division.ansi());
  }
}
