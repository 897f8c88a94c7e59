package io.authcsher.lake.internal.protocol.formula;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.Circuit;
import io.authcsher.lake.internal.protocol.value.Formula;
import io.authcsher.lake.internal.protocol.value.Operand;
import io.authcsher.lake.internal.protocol.value.Truth;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A function that is near 0 below a threshold and near 1 above it. It is the polynomial that is
 * nearest to a step by least squares, outside a window around the threshold. The window narrows as
 * the degree grows.
 */
public record SoftStep(double threshold, int degree) implements Formula {
  private static final int REFINEMENTS = 200;
  private static final Map<Integer, Chebyshev> FITS = new ConcurrentHashMap<>();

  public SoftStep {
    Chebyshev.requireDegree(degree);
    if (!Double.isFinite(threshold)) {
      throw new InvalidInputException("A threshold is NaN or infinite. Give a finite one.");
    }
  }

  /** Computes the same step on a plain number, whose column has those bounds. */
  public double at(double x, double low, double high) {
    return polynomial().at((x - threshold) / radius(low, high));
  }

  @Override
  public double at(double[] record, double[] lows, double[] highs) {
    return at(record[0], lows[0], highs[0]);
  }

  @Override
  public int depth() {
    return Chebyshev.depth(degree);
  }

  @Override
  public Operand evaluate(Circuit he, List<Operand> inputs) {
    Operand step = between(he, inputs.get(0), 0, 1);
    return step.with(Truth.of(step.bounds().truth().miss(), 0));
  }

  /** Computes a step from one number to another, both of at most 1 in size. */
  Operand between(Circuit he, Operand x, double below, double above) {
    return polynomial()
        .affine(above - below, below)
        .evaluate(he, x, threshold, radius(x.bounds().low(), x.bounds().high()))
        .with(Truth.of(Math.abs(above - below) * miss(x.bounds()), null));
  }

  /**
   * Returns the most that the step differs from a hard comparison. That is about a half, unless the
   * input's decimal places keep every value away from the threshold.
   */
  private double miss(Bounds x) {
    double lastBelow = threshold;
    double firstAbove = threshold;
    Integer places = x.truth().places();
    if (places != null) {
      BigDecimal onGrid = BigDecimal.valueOf(threshold).setScale(places, RoundingMode.FLOOR);
      lastBelow = onGrid.doubleValue();
      firstAbove = onGrid.add(BigDecimal.valueOf(1, places)).doubleValue();
    }
    // The step sees the computed input, which may itself miss the true one.
    return Math.max(
        distanceFrom(0, x.low(), Math.min(x.high(), lastBelow + x.truth().miss()), x),
        distanceFrom(1, Math.max(x.low(), firstAbove - x.truth().miss()), x.high(), x));
  }

  private double distanceFrom(double hard, double from, double to, Bounds x) {
    double radius = radius(x.low(), x.high());
    // The bounds were computed in doubles, so a value at their end may seem just beyond it.
    return from > to + 0x1p-30 * radius
        ? 0
        : polynomial().distanceFrom(hard, (from - threshold) / radius, (to - threshold) / radius);
  }

  // Unused slots hold zero, so the range always includes it.
  private double radius(double low, double high) {
    return Math.max(
        Double.MIN_NORMAL, Math.max(Math.max(0, high) - threshold, threshold - Math.min(0, low)));
  }

  private Chebyshev polynomial() {
    return FITS.computeIfAbsent(degree, SoftStep::fit);
  }

  // Each round lets the last fit stand within the window, so only the outside pulls on the next.
  private static Chebyshev fit(int degree) {
    double window = Math.PI / 2 / (degree + 1);
    Chebyshev fit = new Chebyshev(new double[] {0.5});
    for (int round = 0; round < REFINEMENTS; round++) {
      Chebyshev last = fit;
      fit = Chebyshev.fit(z -> Math.abs(z) < window ? last.at(z) : z > 0 ? 1 : 0, degree);
    }
    return fit;
  }
}
