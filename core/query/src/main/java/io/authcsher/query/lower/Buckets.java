package io.authcsher.query.lower;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Proves that an expression over one column has a single value throughout a range of it. */
record Buckets(Protected column, Folder folder) {
  private static final Set<Builtin> EQUALITIES =
      Set.of(Builtin.EQUAL, Builtin.EQUAL_NULL_SAFE, Builtin.IN);

  // The sum of two such numbers cannot wrap around.
  private static final Range DAYS = Range.of(-(1 << 29), 1 << 29);

  int count() {
    return column.edges().size() + 1;
  }

  /** Returns the values of a bucket, or nothing if it lies outside the column's bounds. */
  Optional<Range> range(int bucket) {
    BigDecimal least = column.bounds().least();
    BigDecimal most = column.bounds().most();
    List<Literal> edges = column.edges();
    BigDecimal low = bucket == 0 ? least : least.max(edges.get(bucket - 1).number());
    BigDecimal high = bucket == edges.size() ? most : most.min(below(edges.get(bucket)));
    return low.compareTo(high) <= 0 ? Optional.of(new Range(low, high)) : Optional.empty();
  }

  /** Returns the bound that is closest to a bucket which lies outside the bounds. */
  BigDecimal nearestBound(int bucket) {
    Range bounds = column.bounds();
    boolean above =
        bucket > 0 && column.edges().get(bucket - 1).number().compareTo(bounds.most()) > 0;
    return above ? bounds.most() : bounds.least();
  }

  Literal valueOf(BigDecimal number) {
    return Literal.of(column.type(), number);
  }

  boolean isConstant(Expression expression, Range bucket) {
    if (!expression.isProtected() || bucket.least().compareTo(bucket.most()) == 0) {
      return true;
    }
    if (isMonotone(expression, bucket)) {
      return at(expression, bucket.least()).equals(at(expression, bucket.most()));
    }
    List<Expression> varying =
        expression.operands().stream().filter(Expression::isProtected).toList();
    if (expression instanceof Call call && varying.size() == 1) {
      Builtin function = call.function();
      if ((function == Builtin.IS_NULL || function == Builtin.IS_NOT_NULL)
          && varying.get(0) instanceof Protected) {
        return true;
      }
      if (EQUALITIES.contains(function) && missesEveryConstant(call, varying.get(0), bucket)) {
        return true;
      }
    }
    return varying.stream().allMatch(operand -> isConstant(operand, bucket));
  }

  private boolean missesEveryConstant(Call equality, Expression tested, Range bucket) {
    if ((equality.function() == Builtin.IN && !equality.operand(0).equals(tested))
        || !isMonotone(tested, bucket)
        || !(at(tested, bucket.least()) instanceof Literal from && from.hasNumber())
        || !(at(tested, bucket.most()) instanceof Literal to && to.hasNumber())) {
      return false;
    }
    Range taken = new Range(from.number().min(to.number()), from.number().max(to.number()));
    return equality.operands().stream()
        .filter(operand -> !operand.isProtected())
        .allMatch(
            operand ->
                operand instanceof Literal literal
                    && !(literal.hasNumber() && taken.contains(literal.number())));
  }

  /**
   * Returns true if the expression only rises, or only falls, as the column rises in the bucket.
   */
  boolean isMonotone(Expression expression, Range bucket) {
    if (!(expression instanceof Call call)) {
      return expression instanceof Protected;
    }
    List<Expression> varying =
        call.operands().stream().filter(operand -> !(operand instanceof Literal)).toList();
    if (varying.size() != 1 || !isMonotone(varying.get(0), bucket)) {
      return false;
    }
    boolean first = !(call.operand(0) instanceof Literal);
    return switch (call.function()) {
      case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> true;
      case SIGN, LEAST, GREATEST, CBRT -> true;
      case SQRT, EXP, LN, LOG10 ->
          endsOf(call, bucket).count() == 2
              || at(call, bucket.least()).equals(at(call, bucket.most()));
      case ADD, SUBTRACT, MULTIPLY, NEGATE -> cannotWrap(call, bucket) && staysFinite(call, bucket);
      case ABS -> cannotWrap(call, bucket) && keepsSign(call.operand(0), bucket);
      case DIVIDE, DIV, ROUND, BROUND -> first && staysInType(call, bucket);
      case DATE_ADD, DATE_SUB, DATE_DIFF ->
          call.operands().stream()
              .allMatch(operand -> endsOf(operand, bucket).allMatch(DAYS::contains));
      case FLOOR, CEIL, WIDTH_BUCKET, YEAR, COALESCE -> first;
      case CAST -> keepsOrder(call, bucket);
      default -> false;
    };
  }

  /**
   * Both ends must be finite, since an infinity can turn into NaN, which sorts above every number.
   */
  private boolean staysFinite(Call call, Range bucket) {
    return !call.type().isFloating()
        || endsOf(call, bucket).count() == 2
        || call.operands().stream()
            .anyMatch(operand -> operand instanceof Literal known && known.value() == null);
  }

  private boolean keepsSign(Expression operand, Range bucket) {
    return endsOf(operand, bucket).allMatch(end -> end.signum() >= 0)
        || endsOf(operand, bucket).allMatch(end -> end.signum() <= 0);
  }

  /** A quotient or a rounded number that leaves its type wraps around, or becomes NULL. */
  private boolean staysInType(Call call, Range bucket) {
    Optional<Range> limits = Range.of(call.type());
    if (limits.isEmpty() || !(call.operand(1) instanceof Literal second && second.hasNumber())) {
      return staysFinite(call, bucket);
    }
    BigDecimal by = second.number();
    boolean divides = call.function() == Builtin.DIVIDE || call.function() == Builtin.DIV;
    return (divides && by.signum() == 0)
        || endsOf(call.operand(0), bucket)
            .map(
                end ->
                    divides
                        ? end.divide(by, call.type().scale(), RoundingMode.UP)
                        : end.setScale(
                            Math.max(-2 * Type.MAX_PRECISION, Math.min(end.scale(), by.intValue())),
                            RoundingMode.HALF_UP))
            .allMatch(limits.get()::contains);
  }

  /** Returns the expression's values at the two ends, unless they are NULL or not finite. */
  private Stream<BigDecimal> endsOf(Expression expression, Range bucket) {
    return Stream.of(bucket.least(), bucket.most())
        .flatMap(
            end ->
                at(expression, end) instanceof Literal value && value.hasNumber()
                    ? Stream.of(value.number())
                    : Stream.empty());
  }

  private boolean keepsOrder(Call cast, Range bucket) {
    Type from = cast.operand(0).type();
    if (from.isDateOrTime() && cast.type().isDateOrTime()) {
      // Local times repeat when the clocks go back, and dates do if that crosses midnight.
      return from.kind() == Type.Kind.DATE
          || (cast.type().kind() == Type.Kind.DATE
              && (from.kind() != Type.Kind.TIMESTAMP || datesOnlyRise(cast.operand(0), bucket)));
    }
    return from.isNumber()
        && cast.type().isNumber()
        && cannotWrap(cast, bucket)
        && staysFinite(cast, bucket);
  }

  private boolean datesOnlyRise(Expression timestamp, Range bucket) {
    ZoneRules rules = folder.timeZone().getRules();
    // A yearly rule has the same time of day in every year.
    if (rules.getTransitionRules().stream()
        .anyMatch(rule -> repeatsADate(rule.createTransition(2000)))) {
      return false;
    }
    List<BigDecimal> repeats =
        rules.getTransitions().stream()
            .filter(Buckets::repeatsADate)
            .map(change -> BigDecimal.valueOf(TimeUnit.SECONDS.toMicros(change.toEpochSecond())))
            .toList();
    // Both ends must lie after the same number of them.
    return repeats.isEmpty()
        || endsOf(timestamp, bucket)
                .map(end -> repeats.stream().filter(moment -> moment.compareTo(end) <= 0).count())
                .distinct()
                .count()
            <= 1;
  }

  private static boolean repeatsADate(ZoneOffsetTransition change) {
    return change
        .getDateTimeAfter()
        .toLocalDate()
        .isBefore(change.getDateTimeBefore().minusNanos(1).toLocalDate());
  }

  /** Outside ANSI mode an integer that overflows wraps around, and a decimal becomes NULL. */
  private boolean cannotWrap(Call call, Range bucket) {
    if (call.ansi() || call.type().isFloating()) {
      return true;
    }
    Protected narrowed =
        new Protected(
            column.id(), column.name(), column.type(), false, bucket, List.of(), List.of());
    Call within = (Call) call.replace(part -> part instanceof Protected ? narrowed : null);
    return Ranges.cannotOverflow(within)
        || (call.function() == Builtin.CAST
            && List.of(bucket.least(), bucket.most()).stream()
                .allMatch(
                    end ->
                        at(call.operand(0), end) instanceof Literal value
                            && value.hasNumber()
                            && Range.of(call.type()).orElseThrow().contains(value.number())));
  }

  Expression at(Expression expression, BigDecimal number) {
    return new Substitution(valueOf(number), folder).in(expression);
  }

  Expression atNull(Expression expression) {
    return new Substitution(new Literal(column.type(), null), folder).in(expression);
  }

  private BigDecimal below(Literal edge) {
    return switch (column.type().kind()) {
      case FLOAT -> BigDecimal.valueOf(Math.nextDown(edge.number().floatValue()));
      case DOUBLE -> BigDecimal.valueOf(Math.nextDown(edge.number().doubleValue()));
      default -> edge.number().subtract(BigDecimal.valueOf(1, column.type().scale()));
    };
  }
}
