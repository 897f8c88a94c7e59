package io.authcsher.pool.internal.gates;

import io.authcsher.he.Bfv;
import io.authcsher.he.Excerpt;
import io.authcsher.he.GateKey;
import io.authcsher.he.Sample;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.pool.internal.record.Padding;
import java.util.ArrayList;
import java.util.List;

/**
 * Tests under encryption whether a padding is zero. Every coefficient has a gate of its own, which
 * gives a well-formed output whatever key it is under, and which asks whether it is in a window
 * round zero. A window is narrower than half the circle, so a gate checks more than the one bit of
 * the paper's.
 */
public final class ZeroTest {
  /** This leaves an own coefficient nine standard deviations from the window's edges. */
  private static final double MAX_BITS_PER_WINDOW = 2.77;

  private static final int HALF_STEP = (int) ((1L << Integer.SIZE) / GateKey.STEPS / 2);

  private final Gates gates;
  final int windows;
  final int width;

  public ZeroTest(Gates gates, Padding padding) {
    this.gates = gates;
    this.windows = (int) Math.ceil(padding.bits() / MAX_BITS_PER_WINDOW);
    this.width = (int) (GateKey.STEPS * StrictMath.pow(2, -(double) padding.bits() / windows));
  }

  /** Returns whether the record is the requester's, and all those bits in eighths are set too. */
  Sample passes(Bfv record, Sample... conditions) {
    Excerpt padding = record.excerpt(Padding.FIRST, windows);
    List<Sample> tests = new ArrayList<>(List.of(conditions));
    for (int i = 0; i < windows; i++) {
      // The window's mirror image gives minus an eighth, which leaves room to combine only two.
      tests.add(
          gates.evaluate(
              step -> step < width ? Gates.EIGHTH : 0,
              padding.sample(i).plus((width - 1) * HALF_STEP)));
    }
    List<Sample> bits = new ArrayList<>();
    int pairUnit = tests.size() <= 2 ? Gates.QUARTER : Gates.SIXTH;
    Iterators.batches(tests.iterator(), 2)
        .forEachRemaining(pair -> bits.add(gates.allOf(pair, Gates.EIGHTH, pairUnit)));
    while (bits.size() > 1) {
      List<Sample> next = bits.subList(0, Math.min(3, bits.size()));
      Sample all =
          gates.allOf(next, Gates.SIXTH, next.size() == bits.size() ? Gates.QUARTER : Gates.SIXTH);
      next.clear();
      bits.add(all);
    }
    return bits.get(0);
  }
}
