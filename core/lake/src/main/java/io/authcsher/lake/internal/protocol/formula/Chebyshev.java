package io.authcsher.lake.internal.protocol.formula;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.value.Circuit;
import io.authcsher.lake.internal.protocol.value.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A polynomial on [-1, 1] as a sum of Chebyshev polynomials, in which high degrees stay stable. */
public record Chebyshev(double[] coefficients) {
  public static final int MAX_DEGREE = 255;
  private static final int SAMPLES = 4096;
  // No polynomial of those degrees exceeds its samples by more than this.
  private static final double BETWEEN_SAMPLES = 1.01;

  /**
   * Returns the polynomial of that degree that is nearest to the function, by least squares on
   * Chebyshev's points.
   */
  static Chebyshev fit(DoubleUnaryOperator function, int degree) {
    int points = 4 * (degree + 1);
    double[] coefficients = new double[degree + 1];
    for (int point = 0; point < points; point++) {
      double z = Math.cos(Math.PI * (point + 0.5) / points);
      double weight = 2 * function.applyAsDouble(z) / points;
      double previous = z;
      double current = 1;
      for (int k = 0; k <= degree; k++) {
        coefficients[k] += weight * current;
        double next = 2 * z * current - previous;
        previous = current;
        current = next;
      }
    }
    coefficients[0] /= 2;
    return new Chebyshev(coefficients);
  }

  static void requireDegree(int degree) {
    if (degree < 1 || degree > MAX_DEGREE) {
      throw new InvalidInputException("A polynomial's degree must be from 1 to 255.");
    }
  }

  /**
   * Returns the depth of a polynomial of that degree, which includes one level that maps the input
   * to [-1, 1].
   */
  static int depth(int degree) {
    return 1 + Integer.SIZE - Integer.numberOfLeadingZeros(degree);
  }

  static DoubleStream samples() {
    return IntStream.rangeClosed(0, SAMPLES).mapToDouble(i -> Math.cos(Math.PI * i / SAMPLES));
  }

  public double at(double z) {
    double next = 0;
    double current = 0;
    for (int k = coefficients.length - 1; k >= 1; k--) {
      double previous = coefficients[k] + 2 * z * current - next;
      next = current;
      current = previous;
    }
    return coefficients[0] + z * current - next;
  }

  /** Returns a bound on how far it gets from a constant between two points of [-1, 1]. */
  double distanceFrom(double constant, double from, double to) {
    double first = Math.acos(Math.max(-1, Math.min(1, from)));
    double stride = (Math.acos(Math.max(-1, Math.min(1, to))) - first) / SAMPLES;
    // As a function of the angle it is a sum of cosines, whose curvature is at most this.
    double curvature =
        IntStream.range(0, coefficients.length)
            .mapToDouble(k -> Math.abs(coefficients[k]) * k * k)
            .sum();
    return IntStream.rangeClosed(0, SAMPLES)
            .mapToDouble(i -> Math.abs(at(Math.cos(first + i * stride)) - constant))
            .max()
            .orElseThrow()
        + curvature * stride * stride / 8;
  }

  /** Returns {@code offset + factor * this}. */
  Chebyshev affine(double factor, double offset) {
    double[] changed =
        Arrays.stream(coefficients).map(coefficient -> factor * coefficient).toArray();
    changed[0] += offset;
    return new Chebyshev(changed);
  }

  /**
   * Evaluates it at {@code (x - centre) / radius}, which must lie in [-1, 1]. The result has the
   * unit 1.
   */
  Operand evaluate(Circuit he, Operand x, double centre, double radius) {
    return he.scoped(
        () -> {
          Operand z = he.plus(he.times(x, 1, 1 / radius), -centre / radius);
          double inputError = z.bounds().error();
          if (!(inputError * coefficients.length * coefficients.length <= 1.0 / 128)) {
            throw new InvalidInputException(
                "The input is too imprecise for a polynomial of that degree. Lower the degree, or"
                    + " declare tighter bounds.");
          }
          // The input's error passes through the true slope, not through each step's worst case.
          Operand result =
              sum(he, coefficients, powers(he, z.with(z.bounds().within(-1, 1).withError(0))));
          DoubleSummaryStatistics range = samples().map(this::at).summaryStatistics();
          double margin = (BETWEEN_SAMPLES - 1) * (range.getMax() - range.getMin()) / 2;
          double slope =
              BETWEEN_SAMPLES
                  * samples()
                      .map(point -> Math.abs(at(point + 0x1p-26) - at(point - 0x1p-26)) * 0x1p25)
                      .max()
                      .orElseThrow();
          return result.with(
              result
                  .bounds()
                  .within(range.getMin() - margin, range.getMax() + margin)
                  .withError(BETWEEN_SAMPLES * (result.bounds().error() + slope * inputError)));
        });
  }

  /** Returns T(1), T(2), T(4) and so on. */
  private List<Operand> powers(Circuit he, Operand z) {
    List<Operand> powers = new ArrayList<>(List.of(z));
    while ((1 << powers.size()) < coefficients.length) {
      Operand last = powers.get(powers.size() - 1);
      Operand next = he.plus(he.times(he.multiply(last, last), 2), -1);
      powers.add(next.with(next.bounds().within(-1, 1)));
    }
    return powers;
  }

  // Divides by the highest power, as T(m + j) = 2 T(m) T(j) - T(m - j). That takes the least depth.
  private static Operand sum(Circuit he, double[] terms, List<Operand> powers) {
    if (terms.length <= 2) {
      return he.plus(he.times(powers.get(0), 1, terms[1]), terms[0]);
    }
    int m = Integer.highestOneBit(terms.length - 1);
    double[] quotient = Arrays.copyOfRange(terms, m, terms.length);
    double[] remainder = Arrays.copyOf(terms, m);
    for (int j = 1; j < quotient.length; j++) {
      remainder[m - j] -= quotient[j];
      quotient[j] *= 2;
    }
    Operand power = powers.get(Integer.numberOfTrailingZeros(m));
    Operand total =
        he.scoped(
            () ->
                he.add(
                    quotient.length == 1
                        ? he.times(power, 1, quotient[0])
                        : he.multiply(sum(he, quotient, powers), power),
                    sum(he, remainder, powers)));
    double size = Arrays.stream(terms).map(Math::abs).sum();
    return total.with(total.bounds().within(-size, size));
  }
}
