package io.authcsher.query.plan;

import static java.util.Objects.requireNonNull;

import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Reading.Sum;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns the exact sums of one opened row into values, with Spark's rounding and overflow. */
public final class OpenedRow {
  /** This is the row of a group without records, in which every count and sum is zero. */
  public static final OpenedRow EMPTY = new OpenedRow(null);

  /** Spark's average of a decimal has this many more places than the decimal. */
  private static final int EXTRA_PLACES_OF_MEAN = 4;

  /** Spark computes an average of up to this many digits in doubles. */
  private static final int DIGITS_OF_DOUBLE = 15;

  private final @Nullable IntFunction<BigDecimal> measures;

  public OpenedRow(@Nullable IntFunction<BigDecimal> measures) {
    this.measures = measures;
  }

  /**
   * Returns the value of any reading but a key or a margin, in the form that a {@link Literal}
   * holds.
   *
   * @throws Refusal if it overflows its type, and the reading says to fail
   */
  public @Nullable Object read(Reading reading, Column column) {
    if (reading instanceof Reading.Count count) {
      return typed(get(count.count()).max(BigDecimal.ZERO), column, Overflow.FAIL);
    }
    if (reading instanceof Reading.Value value) {
      return isZero(value.count()) ? null : typed(get(value.sum()), column, value.overflow());
    }
    if (reading instanceof Reading.Mean mean) {
      return isZero(mean.count()) ? null : mean(mean, column);
    }
    if (reading instanceof Reading.Comoment comoment) {
      Wire.require(column.type().isFloating());
      return isZero(comoment.count()) ? 0.0 : comoment(comoment);
    }
    if (reading instanceof Reading.Intercept line) {
      Wire.require(column.type().isFloating());
      return intercept(line);
    }
    if (reading instanceof Reading.Choice choice) {
      return choice.choices().get(positionIn(choice)).value();
    }
    return ((Reading.Constant) reading).literal().value();
  }

  BigDecimal get(Sum sum) {
    if (measures == null) {
      return BigDecimal.ZERO;
    }
    return sum.measure() == Sum.NO_MEASURE
        ? sum.factor()
        : requireNonNull(measures.apply(sum.measure())).multiply(sum.factor());
  }

  private int positionIn(Reading.Choice choice) {
    BigDecimal position = get(choice.position());
    int whole = position.intValue();
    Wire.require(
        whole >= 0
            && whole < choice.choices().size()
            && position.compareTo(BigDecimal.valueOf(whole)) == 0);
    return whole;
  }

  /** A count below zero is taken for zero, since noise can make one negative. */
  private boolean isZero(Sum count) {
    return get(count).signum() <= 0;
  }

  private @Nullable Object mean(Reading.Mean mean, Column column) {
    BigDecimal sum = get(mean.sum());
    BigDecimal count = get(mean.count());
    Type type = column.type();
    if (type.isFloating()) {
      return sum.doubleValue() / count.doubleValue();
    }
    int places = type.scale() - EXTRA_PLACES_OF_MEAN;
    if (type.precision() <= DIGITS_OF_DOUBLE) {
      double units = sum.movePointRight(places).doubleValue() / count.doubleValue();
      BigDecimal quotient = BigDecimal.valueOf(units / Math.pow(10, places));
      return typed(quotient.setScale(type.scale(), RoundingMode.HALF_UP), column, mean.overflow());
    }
    return wholeDigits(sum) > Type.MAX_PRECISION - places
        ? overflowed(column, mean.overflow())
        : typed(sum.divide(count, type.scale(), RoundingMode.HALF_UP), column, mean.overflow());
  }

  private double comoment(Reading.Comoment comoment) {
    BigDecimal count = get(comoment.count());
    double sum =
        get(comoment.products())
            .multiply(count)
            .subtract(get(comoment.first()).multiply(get(comoment.second())))
            .divide(count, MathContext.DECIMAL128)
            .doubleValue();
    // Noise can make a sum of squares negative.
    return comoment.first().equals(comoment.second()) ? Math.max(0, sum) : sum;
  }

  private @Nullable Double intercept(Reading.Intercept line) {
    BigDecimal x = get(line.x());
    BigDecimal squares = get(line.squaresOfX());
    BigDecimal spread = squares.multiply(get(line.count())).subtract(x.multiply(x));
    if (spread.signum() == 0) {
      return null;
    }
    return squares
        .multiply(get(line.y()))
        .subtract(x.multiply(get(line.products())))
        .divide(spread, MathContext.DECIMAL128)
        .doubleValue();
  }

  private static @Nullable Object typed(BigDecimal number, Column column, Overflow overflow) {
    Type type = column.type();
    Object value;
    try {
      value = Literal.of(type, number).value();
    } catch (IllegalArgumentException | ArithmeticException notOfThatType) {
      throw Wire.damaged();
    }
    if (!(value instanceof BigDecimal exact)) {
      return value;
    }
    if (type.kind() == Type.Kind.DECIMAL) {
      return exact.precision() <= type.precision() ? exact : overflowed(column, overflow);
    }
    if (Range.of(type).orElseThrow().contains(exact)) {
      return exact;
    }
    return overflow == Overflow.WRAP && type.equals(Type.LONG)
        ? BigDecimal.valueOf(exact.longValue())
        : overflowed(column, overflow);
  }

  private static int wholeDigits(BigDecimal number) {
    return number.signum() == 0 ? 0 : number.precision() - number.scale();
  }

  private static @Nullable Object overflowed(Column column, Overflow overflow) {
    if (overflow == Overflow.FAIL) {
      throw new Refusal(
          "A value of '%s' overflows its type, %s. Cast its operands to a wider type, such as DECIMAL(38,0) or DOUBLE."
              .formatted(column.name(), column.type()));
    }
    return null;
  }
}
