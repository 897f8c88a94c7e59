package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.retrieve.Masks;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.lower.Factor;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says what one digit is worth in each file of a pass, under one prime. A factor is the sum, over
 * its digits, of {@code weight * digit + base}.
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
   * Adds the digit of the live slots to a sum, each times its own weight. Without a pair, no record
   * of the row stores the digit, and only its base counts.
   *
   * @param files each slot's file
   */
  void addTo(
      LinearSum sum, Pairs.@Nullable Pair pair, int[] files, BitSet live, SlotWeights slotWeights) {
    if (pair == null && Arrays.stream(bases).allMatch(base -> base == 0)) {
      return;
    }
    IntegerScheme prime = sum.prime();
    Masks masks = pair == null ? new Masks(sum.slots()) : pair.masks();
    long[] fileWeights = times(weights, slotWeights.common(), prime);
    long[] fileBases = times(bases, slotWeights.common(), prime);
    long[] bySlot = slotWeights.bySlot();
    long[] rests = new long[sum.slots()];
    long[] carries = new long[rests.length];
    for (int first = live.nextSetBit(0), end; first >= 0; first = live.nextSetBit(end)) {
      end = live.nextClearBit(first);
      for (int slot = first; slot < end; slot++) {
        long weight = fileWeights[files[slot]];
        long base = fileBases[files[slot]];
        if (bySlot != null) {
          weight = prime.times(weight, bySlot[slot]);
          base = prime.times(base, bySlot[slot]);
        }
        rests[slot] = weight;
        carries[slot] = masks.signed(slot, weight);
        sum.addOffset(slot, prime.plus(base, prime.times(weight, masks.unmasking(slot))));
      }
    }
    if (pair != null) {
      addRests(sum, pair, rests);
      sum.add(pair.wire().doubled(1), carries);
    }
  }

  /**
   * The check vouches that a slot without bits holds zero. If all others have one weight, that
   * number does for the whole ciphertext, and no plaintext is needed.
   */
  private static void addRests(LinearSum sum, Pairs.Pair pair, long[] weights) {
    byte[] bits = pair.masks().bits();
    long differences = 0;
    for (int slot = 0; slot < weights.length; slot++) {
      differences |= bits[slot] == 0 ? 0 : weights[slot] ^ weights[0];
    }
    if (differences == 0) {
      sum.add(pair.wire().doubled(0), weights[0]);
    } else {
      sum.add(pair.wire().doubled(0), weights);
    }
  }

  private static long[] times(long[] residues, long factor, IntegerScheme prime) {
    return Arrays.stream(residues).map(residue -> prime.times(residue, factor)).toArray();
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
