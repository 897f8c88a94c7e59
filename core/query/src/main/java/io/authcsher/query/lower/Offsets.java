package io.authcsher.query.lower;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Type;
import java.math.RoundingMode;
import java.util.Optional;

/** Moves clear terms across a comparison, so that {@code x + a < b} becomes {@code x < b - a}. */
final class Offsets {
  // A sum of a million numbers of this many digits still fits the wide type.
  private static final int MAX_DIGITS = 30;
  private static final int WIDE_DIGITS = Type.MAX_PRECISION - 1;

  private Offsets() {}

  /**
   * Takes a comparison of a protected value with a clear one. Returns nothing unless a term moves,
   * and unless the arithmetic is exact.
   */
  static Optional<Expression> moved(Builtin order, Expression own, Expression other) {
    Type type = own.type();
    if (!type.isExact() || !other.type().isExact()) {
      return Optional.empty();
    }
    Type wide = Type.decimal(WIDE_DIGITS, Math.min(WIDE_DIGITS, type.scale()));
    if (!fits(other, wide)) {
      return Optional.empty();
    }
    Builtin test = order;
    Expression left = own;
    Expression right = Call.of(Builtin.CAST, wide, other);
    Expression start = right;
    while (left instanceof Call call && isExact(call, wide)) {
      int at = call.operand(0).isProtected() ? 0 : 1;
      boolean negates =
          call.function() == Builtin.NEGATE || (call.function() == Builtin.SUBTRACT && at == 1);
      if (call.operands().size() == 2) {
        boolean subtracted = call.function() == Builtin.SUBTRACT && at == 0;
        Expression term = Call.of(Builtin.CAST, wide, call.operand(1 - at));
        Type sum = Type.decimal(Type.MAX_PRECISION, wide.scale());
        right =
            Call.of(
                Builtin.CAST,
                wide,
                Call.of(subtracted ? Builtin.ADD : Builtin.SUBTRACT, sum, right, term));
      }
      if (negates) {
        right = Call.of(Builtin.NEGATE, wide, right);
        test = Comparisons.mirrored(test);
      }
      left = call.operand(at);
    }
    return right.equals(start) || !right.contains(Expression.Column.class::isInstance)
        ? Optional.empty()
        : Optional.of(Call.of(test, Type.BOOLEAN, Call.of(Builtin.CAST, wide, left), right));
  }

  /** In ANSI mode, a record whose value would overflow is compared as its true number. */
  private static boolean isExact(Call call, Type wide) {
    boolean keepsOrder =
        switch (call.function()) {
          case ADD, SUBTRACT, NEGATE -> call.ansi() || Ranges.cannotOverflow(call);
          case CAST -> Ranges.cannotOverflow(call);
          default -> false;
        };
    return keepsOrder
        && call.operands().stream().filter(Expression::isProtected).count() == 1
        && call.operands().stream().allMatch(operand -> fits(operand, wide))
        && Exactness.isPolynomial(call);
  }

  private static boolean fits(Expression term, Type wide) {
    return term.type().isExact()
        && term.type().scale() <= wide.scale()
        && Ranges.of(term)
                .orElseThrow()
                .magnitude()
                .setScale(wide.scale(), RoundingMode.UP)
                .precision()
            <= MAX_DIGITS;
  }
}
