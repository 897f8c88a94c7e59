package io.authcsher.query.plan;

import io.authcsher.query.plan.Reading.Sum;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Tells how far noise can have moved the readings of one opened row.
 *
 * @param margins gives how far it can have moved each measure
 */
public record NoisedRow(OpenedRow row, IntToDoubleFunction margins) {
  private record Interval(double middle, double margin) {
    Interval minus(Interval other) {
      return new Interval(middle - other.middle, margin + other.margin);
    }

    Interval times(Interval other) {
      return new Interval(
          middle * other.middle,
          Math.abs(middle) * other.margin + (Math.abs(other.middle) + other.margin) * margin);
    }

    Interval over(Interval other) {
      double quotient = middle / other.middle;
      double least = Math.max(0, Math.abs(other.middle) - other.margin);
      return new Interval(quotient, (margin + Math.abs(quotient) * other.margin) / least);
    }
  }

  /** Returns null if a divisor could be zero. */
  public @Nullable Double marginOf(Reading reading) {
    double margin = intervalOf(reading).margin;
    return Double.isFinite(margin) ? margin : null;
  }

  private Interval intervalOf(Reading reading) {
    if (reading instanceof Reading.Count count) {
      return of(count.count());
    }
    if (reading instanceof Reading.Value value) {
      return of(value.sum());
    }
    if (reading instanceof Reading.Mean mean) {
      return of(mean.sum()).over(of(mean.count()));
    }
    if (reading instanceof Reading.Comoment both) {
      return comoment(both.products(), both.first(), both.second(), both.count());
    }
    if (reading instanceof Reading.Intercept line) {
      Interval slope =
          comoment(line.products(), line.x(), line.y(), line.count())
              .over(comoment(line.squaresOfX(), line.x(), line.x(), line.count()));
      return of(line.y()).minus(slope.times(of(line.x()))).over(of(line.count()));
    }
    return new Interval(0, 0);
  }

  private Interval comoment(Sum products, Sum first, Sum second, Sum count) {
    return of(products).minus(of(first).times(of(second)).over(of(count)));
  }

  private Interval of(Sum sum) {
    return new Interval(
        row.get(sum).doubleValue(),
        sum.measure() == Sum.NO_MEASURE
            ? 0
            : margins.applyAsDouble(sum.measure()) * sum.factor().abs().doubleValue());
  }
}
