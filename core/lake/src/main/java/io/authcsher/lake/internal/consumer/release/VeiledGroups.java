package io.authcsher.lake.internal.consumer.release;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Keystream;
import io.authcsher.lake.internal.common.crypto.DiscreteLaplace;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.protocol.piece.Buffers;
import io.authcsher.lake.internal.protocol.piece.CountLock;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.piece.Piece;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Applies a {@link Veil} to the totals of one piece's groups, and then writes their locks. */
final class VeiledGroups {
  private static final int PIECE_BYTES = 4 << 20;
  private static final int STRETCH = 1 << 14;

  /** A label by its first measure, and a group's total of blinds for each of its measures. */
  private record Label(int measure, long[] blinds) {}

  /** A part of a lock, which opens it for each count from the first to the last. */
  private record Stretch(
      int group, int lock, byte[] earlierKey, byte[] key, Label label, long first, long last) {}

  private final Veil veil;
  private final Listing listing;
  private final IntegerScheme[] primes;
  private final int[] firstTotals;
  private final Keystream keys = Keystream.secret();
  private final CountLock hashes = new CountLock();
  private final Deque<Stretch> stretches = new ArrayDeque<>();
  private int groups;
  private int pieces;

  VeiledGroups(Veil veil, Listing listing) {
    this.veil = veil;
    this.listing = listing;
    this.primes = listing.primes();
    this.firstTotals = listing.firstTotals();
  }

  /** Changes the totals of the piece's next group. The application subtracts those. */
  void apply(ByteBuffer key, long[] totals) {
    // The application subtracts totals, so a sum of clear values is stored negated.
    long rows = veil.rows() < 0 ? 0 : CountLock.PRIME.minus(0, totals[firstTotals[veil.rows()]]);
    if (!veil.noises().isEmpty()) {
      addNoise(key, totals);
    }
    for (Listing.Cohort cohort : listing.cohorts()) {
      if (!cohort.locks().isEmpty()) {
        lock(cohort, rows, totals);
      }
    }
    groups++;
  }

  /** Returns the locks of all groups, which are made as they are read. */
  Iterator<Piece> locks(int input, long order) {
    return Stream.generate(this::nextBytes)
        .takeWhile(bytes -> bytes.length > 0)
        .<Piece>map(bytes -> new Piece.Locks(input, order, pieces++, bytes))
        .iterator();
  }

  private void addNoise(ByteBuffer key, long[] totals) {
    byte[] name = new byte[key.remaining()];
    key.duplicate().get(name);
    Keystream random = new Keystream(veil.seed().derive("noise", Sha256.hex(name)).bytes(), 0);
    for (int measure = 0; measure < firstTotals.length; measure++) {
      DiscreteLaplace noise = veil.noises().get(measure);
      if (noise != null) {
        BigInteger sample = noise.sample(random);
        totalsOf(measure)
            .forEach(at -> totals[at] = primes[at].minus(totals[at], primes[at].reduce(sample)));
      }
    }
  }

  private void lock(Listing.Cohort cohort, long rows, long[] totals) {
    byte[] key = CountLock.noKey();
    for (int lock : cohort.locks()) {
      Label label = takeLabel(lock, totals);
      byte[] next = keys.fill(new byte[CountLock.KEY_BYTES]);
      Integer none = veil.labelsOfNone().get(lock);
      if (none != null) {
        stretches.add(
            new Stretch(
                groups, lock, key, next, none == lock ? label : takeLabel(none, totals), 0, 0));
      }
      for (long count = veil.leastGroup(); count <= rows; count += STRETCH) {
        stretches.add(
            new Stretch(
                groups, lock, key, next, label, count, Math.min(rows, count + STRETCH - 1)));
      }
      key = next;
    }
    for (int at : cohort.measures().stream().flatMapToInt(this::totalsOf).toArray()) {
      totals[at] = primes[at].plus(totals[at], CountLock.padOf(key, at, primes[at]));
    }
  }

  /**
   * Takes a label's blinds out of the totals. With them, the application could read the count and
   * the multipliers.
   */
  private Label takeLabel(int measure, long[] totals) {
    int first = firstTotals[measure];
    long[] blinds = Arrays.copyOfRange(totals, first, first + CountLock.LABEL_WIDTH);
    Arrays.fill(totals, first, first + CountLock.LABEL_WIDTH, 0);
    return new Label(measure, blinds);
  }

  private IntStream totalsOf(int measure) {
    return IntStream.range(
        firstTotals[measure], firstTotals[measure] + listing.measures().get(measure).primes());
  }

  private byte[] nextBytes() {
    ByteBuffer out = ByteBuffer.allocate(0);
    while (!stretches.isEmpty() && out.position() < PIECE_BYTES) {
      out = write(stretches.remove(), out);
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  private ByteBuffer write(Stretch stretch, ByteBuffer before) {
    int entries = (int) (stretch.last - stretch.first + 1);
    ByteBuffer out =
        Buffers.withRoom(before, 4 * Integer.BYTES + (1 + entries) * CountLock.KEY_BYTES)
            .putInt(stretch.group)
            .putInt(stretch.lock)
            .putInt(stretch.label.measure)
            .putInt(entries)
            .put(hashes.checkOf(stretch.key));
    IntegerScheme prime = CountLock.PRIME;
    long[] label = new long[CountLock.LABEL_WIDTH];
    Arrays.setAll(
        label,
        at ->
            prime.plus(
                stretch.label.blinds[at], prime.times(veil.multipliers()[at], stretch.first)));
    for (int entry = 0; entry < entries; entry++) {
      out.put(CountLock.flipped(stretch.key, hashes.coverOf(stretch.earlierKey, label)));
      Arrays.setAll(label, at -> prime.plus(label[at], veil.multipliers()[at]));
    }
    return out;
  }
}
