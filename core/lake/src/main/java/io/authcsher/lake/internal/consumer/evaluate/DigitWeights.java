package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Reconstruction;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.retrieve.Masks;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.lower.Factor;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one digit is worth in each file of a pass, under one prime. A factor is the sum, over its
 * digits, of {@code weight * digit + base}.
 */
record DigitWeights(long[] weights, long[] bases) {
  static DigitWeights of(
      Factor factor, DigitId digit, Pass pass, Columns columns, IntegerScheme prime) {
    List<@Nullable Encoding> files = pass.encodingsOf(digit.column());
    DigitWeights all = new DigitWeights(new long[files.size()], new long[files.size()]);
    Map<Encoding, long[]> known = new HashMap<>();
    for (int at = 0; at < files.size(); at++) {
      Encoding stored = files.get(at);
      if (stored != null) {
        long[] pair =
            known.computeIfAbsent(
                stored,
                encoding ->
                    factor.kind() == Factor.Kind.BIN
                        ? binWeight(digit, columns.indicators(factor, encoding).orElseThrow())
                        : weightAndBase(digit.digit(), encoding, columns.decimals(factor), prime));
        all.weights[at] = pair[0];
        all.bases[at] = pair[1];
      }
    }
    return all;
  }

  /**
   * Adds the digit of the live slots to a sum, each times its own weight. It takes each slot's
   * file.
   */
  void addTo(
      Reconstruction sum,
      byte[] pair,
      Masks masks,
      int[] files,
      BitSet live,
      long[] slotWeights,
      IntegerScheme prime) {
    double[] signs = new double[masks.slots()];
    double[] offsets = new double[signs.length];
    for (int slot = live.nextSetBit(0); slot >= 0; slot = live.nextSetBit(slot + 1)) {
      int file = files[slot];
      long weight = prime.times(weights[file], slotWeights[slot]);
      signs[slot] = (double) weight * masks.sign(slot);
      offsets[slot] =
          (double)
              prime.plus(
                  prime.times(bases[file], slotWeights[slot]),
                  prime.times(weight, masks.unmasking(slot)));
    }
    sum.add(pair, signs, 1, offsets);
  }

  private static long[] binWeight(DigitId digit, BitSet indicators) {
    boolean counts = indicators.stream().anyMatch(bin -> Encoding.indicator(bin) == digit.digit());
    return new long[] {counts ? 1 : 0, 0};
  }

  /** Values are brought to that many decimal places. */
  private static long[] weightAndBase(
      int digit, Encoding encoding, int decimals, IntegerScheme prime) {
    if (digit == Encoding.PRESENCE) {
      return encoding.nullable() ? new long[] {1, 0} : new long[] {0, 1};
    }
    if (digit >= encoding.valueDigits()) {
      return new long[] {0, 0};
    }
    BigInteger unit = BigInteger.TEN.pow(decimals - encoding.scale());
    return new long[] {
      prime.reduce(unit.shiftLeft(encoding.shift(digit))),
      digit == 0 ? prime.reduce(unit.multiply(encoding.origin())) : 0
    };
  }
}
