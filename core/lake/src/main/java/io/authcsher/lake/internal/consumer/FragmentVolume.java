package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.internal.consumer.arrange.Batcher;
import io.authcsher.lake.internal.consumer.arrange.Load;
import io.authcsher.lake.internal.consumer.evaluate.Chunks;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.release.BlindedBatch;
import io.authcsher.lake.internal.consumer.release.Flooding;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.List;

/**
 * Bounds how much a fragment releases, before its records have been cut into batches.
 *
 * @param measures the fragment's, under the standard primes
 * @param records the most that it has, counting repeats
 */
record FragmentVolume(
    List<TableFragment.Side> sides,
    TableFragment fragment,
    List<Measure> measures,
    Columns columns,
    long records,
    int tasks) {
  // Only the widest tables and the longest keys fill a batch with less than these.
  private static final double FILES_PER_BATCH = 64;
  private static final double STORED_PER_BATCH = 1 << 18;
  // Without keys and with very few digits, the number of shares ends a batch no sooner than this.
  private static final double STORED_PER_LIGHT_BATCH = 1 << 20;
  private static final int LIGHT_CHANNELS = 3;
  // A measure takes at most this many times as many of the smallest primes as of the standard ones.
  private static final int PRIMES_MARGIN = 2;

  /** Returns the most coefficients that one measure releases, as {@link Flooding} counts them. */
  double coefficients(int ringSize) {
    return Flooding.coefficientsOf(records, batches(), isOneGroup(), ringSize);
  }

  private boolean isOneGroup() {
    return fragment.merged() && fragment.keys().isEmpty();
  }

  /** Returns a generous count of batches, with a term for each limit that can end one. */
  private double batches() {
    List<DataFile> files = sides.get(0).files();
    // In a join, each combination of stripes may be a batch.
    double combinations =
        sides.size() == 1
            ? 0
            : sides.stream()
                .mapToDouble(FragmentVolume::stripesOf)
                .reduce(1, (a, b) -> a * (b + 1));
    double stored = (double) files.stream().mapToLong(DataFile::records).sum();
    Load load = Chunks.loadOf(measures, columns, 0);
    boolean light = isOneGroup() && sides.size() == 1 && load.channels() <= LIGHT_CHANNELS;
    return tasks
        + Math.min(combinations, (double) records)
        + files.size() / FILES_PER_BATCH
        + Math.max(stored, (double) records) / (light ? STORED_PER_LIGHT_BATCH : STORED_PER_BATCH)
        + PRIMES_MARGIN * files.stream().mapToDouble(file -> batchesFilledBy(file, load)).sum()
        + (double) records / Batcher.maxEntries(fragment.inputs())
        + (isOneGroup() ? 0 : PRIMES_MARGIN * (double) records / BlindedBatch.maxGroups(measures));
  }

  /** The first stripe is the largest. A stripe that overfills a batch still takes only one. */
  private static double batchesFilledBy(DataFile file, Load load) {
    int stripes = file.geometry().stripeCount(file.records());
    return stripes == 0
        ? 0
        : stripes * Math.min(1, load.shareOfBatch(file.geometry().stripe(0, file.records())));
  }

  private static double stripesOf(TableFragment.Side side) {
    return side.files().stream()
        .mapToDouble(file -> file.geometry().stripeCount(file.records()))
        .sum();
  }
}
