package io.authcsher.pool.internal.gates;

import io.authcsher.he.Bfv;
import io.authcsher.he.Sample;
import io.authcsher.pool.internal.record.Padding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Computes the least distance, lowest bit first. A foreign record has a top bit that makes it the
 * farthest.
 */
public record Nearest(Gates gates, ZeroTest test, int templateBits) implements Circuit {
  @Override
  public List<Sample> none() {
    List<Sample> bits =
        new ArrayList<>(Collections.nCopies(Padding.bitLength(templateBits), Gates.FALSE));
    bits.add(Gates.TRUE);
    return bits;
  }

  @Override
  public List<Sample> of(Bfv record, Bfv result) {
    Sample distance = result.excerpt(0, 1).sample(0);
    List<Sample> bits = new ArrayList<>();
    Sample bit = Gates.FALSE;
    for (int position = 0; position < Padding.bitLength(templateBits); position++) {
      bit = gates.bitOf(distance, position, bit, Gates.QUARTER);
      bits.add(bit);
    }
    bits.add(Gates.not(test.passes(record)));
    return bits;
  }

  @Override
  public List<Sample> add(List<Sample> first, List<Sample> second) {
    Sample borrow = Gates.FALSE;
    for (int i = 0; i < first.size(); i++) {
      borrow = gates.majority(Gates.not(first.get(i)), second.get(i), borrow);
    }
    List<Sample> least = new ArrayList<>();
    int top = first.size() - 1;
    for (int i = 0; i < top; i++) {
      least.add(gates.choose(borrow, first.get(i), second.get(i)));
    }
    least.add(gates.and(first.get(top), second.get(top)));
    return least;
  }

  /**
   * Merges with the empty total, which is nearer than any foreign record, so that no bits of a
   * foreign one remain.
   */
  @Override
  public List<Sample> finish(List<Sample> total) {
    return add(total, none());
  }
}
