package io.authcsher.lake.internal.consumer.evaluate;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the digits that tell whether a record is in some bins, in a file that may know fewer. */
final class Indicators {
  private Indicators() {}

  /**
   * Returns the file's indicators whose sum is the factor, or nothing if it has none that fit.
   *
   * @param edgeRanks for a column with buckets, each edge's rank by size, in the order in which
   *     they were added
   */
  static Optional<BitSet> of(BitSet bins, @Nullable List<Integer> edgeRanks, int stored) {
    if (stored == 0) {
      return Optional.empty();
    }
    if (edgeRanks == null) {
      return Optional.of(bins.get(0, stored));
    }
    int[] ends =
        IntStream.concat(
                edgeRanks.stream().limit(stored - 1L).mapToInt(rank -> rank + 1).sorted(),
                IntStream.of(edgeRanks.size() + 1))
            .toArray();
    BitSet own = new BitSet();
    for (int bucket = 0, start = 0; bucket < stored; start = ends[bucket++]) {
      int inside = bins.get(start, ends[bucket]).cardinality();
      if (inside != 0 && inside != ends[bucket] - start) {
        return Optional.empty();
      }
      own.set(bucket, inside != 0);
    }
    return Optional.of(own);
  }
}
