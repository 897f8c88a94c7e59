package io.authcsher.pool.internal.gates;

import io.authcsher.he.Bfv;
import io.authcsher.he.Sample;
import io.authcsher.pool.internal.record.Padding;
import java.util.List;

/**
 * Computes whether any own record matches. The query has the threshold taken off, so a record
 * matches if its result is negative.
 */
public record AnyMatch(Gates gates, ZeroTest test, int templateBits) implements Circuit {
  @Override
  public List<Sample> none() {
    return List.of(Gates.FALSE);
  }

  @Override
  public List<Sample> of(Bfv record, Bfv result) {
    Sample difference = result.excerpt(0, 1).sample(0);
    int sign = Padding.bitLength(templateBits - 1);
    Sample bit = Gates.FALSE;
    for (int position = 1; position <= sign; position++) {
      bit = gates.bitOf(difference, position, bit, position == sign ? Gates.EIGHTH : Gates.QUARTER);
    }
    return List.of(test.passes(record, bit));
  }

  @Override
  public List<Sample> add(List<Sample> first, List<Sample> second) {
    return List.of(gates.or(first.get(0), second.get(0)));
  }

  @Override
  public List<Sample> finish(List<Sample> total) {
    return total;
  }
}
