package io.authcsher.lake.internal.application;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.protocol.piece.CountLock;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.piece.Piece;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The application's part in a rule, for the groups of one piece. It uncovers the totals whose locks
 * open. Those that stay locked would be random numbers, and become zero, as for no records.
 */
final class Withholding {
  private static final int HEADER_BYTES = 4 * Integer.BYTES + CountLock.KEY_BYTES;

  private record Opened(int group, int lock) {}

  private final Listing listing;
  private final long[] totals;
  private final IntegerScheme[] primes;
  private final int[] firstTotals;
  private final CountLock hashes = new CountLock();
  private final Map<Integer, Integer> earlierLocks = new HashMap<>();
  private final Map<Opened, byte[]> keys = new HashMap<>();

  /** Takes the totals of all groups, which it changes. */
  Withholding(Listing listing, long[] totals) {
    this.listing = listing;
    this.totals = totals;
    this.primes = listing.primes();
    this.firstTotals = listing.firstTotals();
    for (Listing.Cohort cohort : listing.cohorts()) {
      int earlier = -1;
      for (int lock : cohort.locks()) {
        earlierLocks.put(lock, earlier);
        earlier = lock;
      }
    }
  }

  /** Zeroes the sums of each cohort in an opened row whose noised size is too small. */
  static void dropBelowThresholds(Listing listing, @Nullable Object[] row) {
    int keys = listing.keys().size();
    for (Listing.Cohort cohort : listing.cohorts()) {
      Listing.Threshold threshold = cohort.threshold();
      if (threshold != null
          && row[keys + threshold.measure()] instanceof BigDecimal size
          && size.multiply(threshold.factor()).compareTo(threshold.least()) < 0) {
        cohort.measures().forEach(measure -> row[keys + measure] = BigDecimal.ZERO);
      }
    }
  }

  void tryLocks(Piece.Locks piece) {
    for (ByteBuffer in = ByteBuffer.wrap(piece.bytes()); in.hasRemaining(); ) {
      OpenedInput.require(in.remaining() >= HEADER_BYTES);
      Opened lock = new Opened(in.getInt(), in.getInt());
      int label = in.getInt();
      long bytes = (long) in.getInt() * CountLock.KEY_BYTES;
      byte[] check = new byte[CountLock.KEY_BYTES];
      in.get(check);
      OpenedInput.require(
          earlierLocks.containsKey(lock.lock)
              && label >= 0
              && label <= firstTotals.length - CountLock.LABEL_WIDTH
              && lock.group >= 0
              && lock.group < totals.length / primes.length
              && bytes >= 0
              && bytes <= in.remaining());
      tryEntries(lock, label, check, in.slice(in.position(), (int) bytes));
      in.position(in.position() + (int) bytes);
    }
  }

  /** Uncovers the totals. Call it once all pieces of locks have been tried. */
  void uncover() {
    for (Listing.Cohort cohort : listing.cohorts()) {
      List<Integer> locks = cohort.locks();
      for (int group = 0; !locks.isEmpty() && group < totals.length / primes.length; group++) {
        byte[] key = keys.get(new Opened(group, locks.get(locks.size() - 1)));
        for (int measure : cohort.measures()) {
          uncover(group * primes.length, measure, key);
        }
      }
    }
  }

  private void uncover(int first, int measure, byte @Nullable [] key) {
    int end = firstTotals[measure] + listing.measures().get(measure).primes();
    for (int at = firstTotals[measure]; at < end; at++) {
      totals[first + at] =
          key == null
              ? 0
              : primes[at].plus(totals[first + at], CountLock.padOf(key, at, primes[at]));
    }
  }

  private void tryEntries(Opened lock, int label, byte[] check, ByteBuffer entries) {
    int earlier = requireNonNull(earlierLocks.get(lock.lock));
    byte[] earlierKey = earlier < 0 ? CountLock.noKey() : keys.get(new Opened(lock.group, earlier));
    if (earlierKey == null) {
      return;
    }
    int first = lock.group * primes.length + firstTotals[label];
    byte[] cover =
        hashes.coverOf(
            earlierKey, Arrays.copyOfRange(totals, first, first + CountLock.LABEL_WIDTH));
    byte[] entry = new byte[CountLock.KEY_BYTES];
    for (boolean open = keys.containsKey(lock); !open && entries.hasRemaining(); ) {
      entries.get(entry);
      byte[] key = CountLock.flipped(entry, cover);
      open = Arrays.equals(hashes.checkOf(key), check);
      if (open) {
        keys.put(lock, key);
      }
    }
  }
}
