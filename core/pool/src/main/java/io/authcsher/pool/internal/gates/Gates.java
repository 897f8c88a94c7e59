package io.authcsher.pool.internal.gates;

import io.authcsher.he.Bfv;
import io.authcsher.he.GateKey;
import io.authcsher.he.Sample;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntUnaryOperator;

/**
 * Computes logic on encrypted bits. A bit is zero or a unit on the circle. The unit is a quarter
 * unless a method takes one. Only a gate's output is a bit: a gate on a foreign sample gives a
 * random one, whatever its other inputs are.
 */
public final class Gates implements AutoCloseable {
  static final int QUARTER = 1 << 30;
  static final int SIXTH = (int) ((1L << Integer.SIZE) / 6);
  static final int EIGHTH = 1 << 29;
  static final Sample FALSE = Sample.constant(0);
  static final Sample TRUE = Sample.constant(QUARTER);

  private final GateKey key;
  private final LongAdder count = new LongAdder();

  public Gates(GateKey key) {
    this.key = key;
  }

  public long count() {
    return count.sum();
  }

  @Override
  public void close() {
    key.close();
  }

  static Sample not(Sample bit) {
    return bit.times(-1).plus(QUARTER);
  }

  Sample evaluate(IntUnaryOperator function, Sample... inputs) {
    count.increment();
    return key.evaluate(function, inputs);
  }

  /**
   * Returns whether the inputs' sum is in the second half of the circle. On a raw sample, this is
   * the paper's JFK gate.
   */
  Sample isNegative(int unit, Sample... inputs) {
    return evaluate(step -> -unit / 2, inputs).plus(unit / 2);
  }

  /**
   * Returns the AND of up to three bits in sixths, or of two outputs of the zero test's windows in
   * eighths.
   */
  Sample allOf(List<Sample> bits, int inputUnit, int unit) {
    Sample sum = bits.stream().reduce(Sample::plus).orElseThrow();
    return isNegative(unit, sum.times(-1).plus(bits.size() * inputUnit - inputUnit / 2));
  }

  Sample majority(Sample a, Sample b, Sample c) {
    return isNegative(QUARTER, a.plus(b).plus(c).times(-1).plus(3 * EIGHTH));
  }

  Sample parity(Sample a, Sample b, Sample c) {
    return isNegative(QUARTER, a.plus(b).plus(c).times(2).plus(QUARTER));
  }

  Sample and(Sample a, Sample b) {
    return majority(a, b, FALSE);
  }

  Sample or(Sample a, Sample b) {
    return majority(a, b, TRUE);
  }

  Sample choose(Sample condition, Sample ifTrue, Sample ifFalse) {
    return and(condition, ifTrue).plus(and(not(condition), ifFalse));
  }

  /**
   * Returns one bit of a product's coefficient. The bits below it move the point by under a quarter
   * once the nearest of them is taken off, so bits 0 and 1 need no other.
   */
  Sample bitOf(Sample value, int position, Sample bitBelow, int unit) {
    Sample shifted = value.times(1 << (Bfv.PRODUCT_BITS - 1 - position)).plus(EIGHTH);
    return position < 2 ? isNegative(unit, shifted) : isNegative(unit, shifted, bitBelow.times(-1));
  }
}
