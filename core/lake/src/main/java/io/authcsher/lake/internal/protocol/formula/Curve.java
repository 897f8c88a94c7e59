package io.authcsher.lake.internal.protocol.formula;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.Circuit;
import io.authcsher.lake.internal.protocol.value.Formula;
import io.authcsher.lake.internal.protocol.value.Operand;
import io.authcsher.lake.internal.protocol.value.Truth;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;

/** A function of one column, as a polynomial fitted over that column's bounds. */
public sealed interface Curve extends Formula {
  /** A fit may miss its function by at most this fraction of the function's size. */
  double MAX_MISS = 0.01;

  int degree();

  double at(double x);

  /** Describes the true results, given those of the input and its largest computed size. */
  Truth truthOf(Truth input, double magnitude);

  /** Its coefficients start with the constant. */
  record Polynomial(double[] coefficients) implements Curve {
    public Polynomial {
      Chebyshev.requireDegree(coefficients.length - 1);
    }

    @Override
    public int degree() {
      return coefficients.length - 1;
    }

    @Override
    public double at(double x) {
      double value = 0;
      for (int k = degree(); k >= 0; k--) {
        value = value * x + coefficients[k];
      }
      return value;
    }

    @Override
    public Truth truthOf(Truth input, double magnitude) {
      double slope = 0;
      for (int k = degree(); k >= 1; k--) {
        slope = slope * (magnitude + input.miss()) + k * Math.abs(coefficients[k]);
      }
      Integer ofInput = input.places();
      Integer ofCoefficients = Truth.ofPlain(coefficients).places();
      return Truth.of(
          input.miss() == 0 ? 0 : slope * input.miss(),
          ofInput == null || ofCoefficients == null
              ? null
              : degree() * Math.max(0, ofInput) + ofCoefficients);
    }
  }

  record Sigmoid(int degree) implements Curve {
    public Sigmoid {
      Chebyshev.requireDegree(degree);
    }

    @Override
    public double at(double x) {
      return 1 / (1 + Math.exp(-x));
    }

    /** A sigmoid's slope is at most a quarter, and its results lie between 0 and 1. */
    @Override
    public Truth truthOf(Truth input, double magnitude) {
      return Truth.of(Math.min(1, input.miss() / 4), null);
    }
  }

  @Override
  default double at(double[] record, double[] lows, double[] highs) {
    return at(record[0]);
  }

  @Override
  default int depth() {
    return Chebyshev.depth(degree());
  }

  @Override
  default Operand evaluate(Circuit he, List<Operand> inputs) {
    Bounds bounds = inputs.get(0).bounds();
    double centre = (bounds.low() + bounds.high()) / 2;
    double radius = bounds.high() - centre + bounds.error();
    double unit =
        Bounds.unitFor(
            Chebyshev.samples().map(z -> Math.abs(at(centre + radius * z))).max().orElseThrow());
    DoubleUnaryOperator function = z -> at(centre + radius * z) / unit;
    Chebyshev fit = Chebyshev.fit(function, degree());
    double miss =
        2
            * Chebyshev.samples()
                .map(z -> Math.abs(fit.at(z) - function.applyAsDouble(z)))
                .max()
                .orElseThrow();
    if (!(miss <= 2 * MAX_MISS && Double.isFinite(unit))) {
      throw new InvalidInputException(
          String.format(
              Locale.ROOT,
              "Degree %d cannot follow the function over its input's bounds, %.3g..%.3g. Raise the"
                  + " degree, or declare tighter bounds.",
              degree(),
              bounds.low(),
              bounds.high()));
    }
    Operand result = fit.evaluate(he, inputs.get(0), centre, radius);
    return result
        .with(
            result
                .bounds()
                .within(result.bounds().low() - miss, result.bounds().high() + miss)
                .withError(result.bounds().error() + miss))
        .scaled(unit)
        .with(truthOf(bounds.truth(), bounds.magnitude()));
  }
}
