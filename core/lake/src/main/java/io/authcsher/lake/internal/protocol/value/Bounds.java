package io.authcsher.lake.internal.protocol.value;

import io.authcsher.he.Context;
import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;

/**
 * The shape of a CKKS vector, in its numbers' own units. The numbers that it would hold without
 * noise, and the zeros in unused slots, lie from low to high.
 *
 * @param unit the power of two that a slot of 1 stands for
 * @param error the most that an encrypted number can differ from that one, even if the keeper
 *     cheats
 * @param noise the most that a slot without a record can hold
 * @param truth how those numbers relate to the true answers
 */
public record Bounds(double unit, double low, double high, double error, double noise, Truth truth)
    implements Shape {
  // OpenFHE aligns the scales of operands with doubles.
  private static final double RELATIVE_ERROR = 0x1p-40;
  // The noise in a sum over slots is that of one coefficient, not of every slot added up.
  public static final int SUMMED_NOISE = 16;

  /** Describes public numbers, which have no error. */
  public static Bounds ofPlain(double unit, double... numbers) {
    DoubleSummaryStatistics range = DoubleStream.of(numbers).summaryStatistics();
    return new Bounds(unit, range.getMin(), range.getMax(), 0, 0, Truth.ofPlain(numbers));
  }

  /** Returns the most noise that a rescaling or a key switch leaves in a slot. */
  public static double slotNoise(Context context) {
    return 0x1p-52 * Math.pow(context.ringSize(), 1.5);
  }

  /** Returns the least power of two that is not below the size. */
  public static double unitFor(double size) {
    return size == 0 ? 1 : Math.scalb(1.0, Math.getExponent(Math.nextDown(size)) + 1);
  }

  public double magnitude() {
    return Math.max(-low, high);
  }

  @Override
  public Bounds summed(long records, long rows) {
    return new Bounds(
        unit,
        (double) records * low,
        (double) records * high,
        (double) records * error + (double) (SUMMED_NOISE * rows) * noise,
        0,
        truth.summed(records));
  }

  Bounds plus(Bounds other) {
    return new Bounds(
        Math.min(unit, other.unit),
        low + other.low,
        high + other.high,
        error + other.error,
        noise + other.noise,
        truth.plus(other.truth));
  }

  Bounds times(Bounds other) {
    DoubleSummaryStatistics corners =
        DoubleStream.of(low * other.low, low * other.high, high * other.low, high * other.high)
            .summaryStatistics();
    return new Bounds(
        unit * other.unit,
        corners.getMin(),
        corners.getMax(),
        magnitude() * other.error + error * other.magnitude() + error * other.error,
        noise * other.noise,
        truth.times(magnitude(), other.truth, other.magnitude()));
  }

  /** Describes the product with public numbers, in that unit. */
  Bounds timesPlain(double resultUnit, double... numbers) {
    Bounds plain = ofPlain(1, numbers);
    Bounds product = times(plain);
    return new Bounds(
        resultUnit,
        product.low,
        product.high,
        product.error,
        noise * plain.magnitude(),
        product.truth);
  }

  /** Returns the bounds after a step that adds that much noise, in slot units. */
  Bounds noisier(double slotNoise) {
    return new Bounds(
        unit,
        low,
        high,
        error + slotNoise * unit + RELATIVE_ERROR * magnitude(),
        noise + slotNoise * unit,
        truth);
  }

  public Bounds within(double from, double to) {
    return new Bounds(unit, from, to, error, noise, truth);
  }

  public Bounds withError(double bound) {
    return new Bounds(unit, low, high, bound, noise, truth);
  }

  public Bounds withNoise(double bound) {
    return new Bounds(unit, low, high, error, bound, truth);
  }

  public Bounds withTruth(Truth known) {
    return new Bounds(unit, low, high, error, noise, known);
  }

  /** Returns the most that a slot can hold. */
  double load() {
    return (magnitude() + error) / unit;
  }
}
