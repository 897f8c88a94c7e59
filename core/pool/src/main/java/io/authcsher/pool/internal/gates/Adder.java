package io.authcsher.pool.internal.gates;

import io.authcsher.he.Bfv;
import io.authcsher.he.Excerpt;
import io.authcsher.he.Sample;
import io.authcsher.pool.internal.record.NumberCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Computes the count and the sums. A total has two bits of each weight, and carries only when a
 * third comes, which takes two gates for each bit that goes in.
 */
public record Adder(Gates gates, ZeroTest test, NumberCode code, int carryBits) implements Circuit {
  @Override
  public List<Sample> none() {
    return Collections.nCopies(2 * code.size(carryBits), Gates.FALSE);
  }

  @Override
  public List<Sample> of(Bfv record, Bfv result) {
    Sample own = test.passes(record);
    Excerpt coefficients = result.excerpt(0, code.size(0));
    List<Sample> total = new ArrayList<>();
    int next = 0;
    for (int width : code.widths(0)) {
      for (int i = 0; i < width; i++, next++) {
        total.add(next == 0 ? own : gates.and(own, bitOf(coefficients.sample(next))));
        total.add(Gates.FALSE);
      }
      total.addAll(Collections.nCopies(2 * carryBits, Gates.FALSE));
    }
    return total;
  }

  @Override
  public List<Sample> add(List<Sample> first, List<Sample> second) {
    return carried(first, second, 2);
  }

  @Override
  public List<Sample> finish(List<Sample> total) {
    return carried(total, none(), 1);
  }

  private Sample bitOf(Sample coefficient) {
    return gates.isNegative(
        Gates.QUARTER, coefficient.times(1 << (NumberCode.PLAIN_BITS - 1)).plus(Gates.QUARTER));
  }

  private List<Sample> carried(List<Sample> first, List<Sample> second, int bitsPerWeight) {
    List<Sample> total = new ArrayList<>();
    int next = 0;
    for (int width : code.widths(carryBits)) {
      List<Sample> carries = new ArrayList<>();
      for (int weight = 0; weight < width; weight++, next += 2) {
        Deque<Sample> bits = new ArrayDeque<>(carries);
        bits.addAll(first.subList(next, next + 2));
        bits.addAll(second.subList(next, next + 2));
        bits.removeIf(Sample::isPlainZero);
        carries.clear();
        while (bits.size() > bitsPerWeight) {
          Sample a = take(bits);
          Sample b = take(bits);
          Sample c = take(bits);
          bits.add(gates.parity(a, b, c));
          carries.add(gates.majority(a, b, c));
        }
        Stream.generate(() -> take(bits)).limit(bitsPerWeight).forEach(total::add);
      }
    }
    return total;
  }

  private static Sample take(Deque<Sample> bits) {
    return bits.isEmpty() ? Gates.FALSE : bits.remove();
  }
}
