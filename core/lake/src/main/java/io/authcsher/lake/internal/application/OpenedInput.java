package io.authcsher.lake.internal.application;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.codec.Format;
import io.authcsher.lake.internal.codec.Iterators;
import io.authcsher.lake.internal.piece.GroupReader;
import io.authcsher.lake.internal.piece.KeyBytes;
import io.authcsher.lake.internal.piece.Listing;
import io.authcsher.lake.internal.piece.Piece;
import io.authcsher.lake.internal.seal.Contents;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one input of a query. A group's sum is that of its slots, less that of its masks.
 */
final class OpenedInput {
  // No batch has more records, and no ring more slots.
  private static final int MAX_BATCH_SLOTS = 1 << 22;
  private static final long MAX_TOTALS = 1 << 30;

  /**
   * The group of each slot of a batch, plus one, and for each measure the slots that were added.
   */
  private static final class Slots {
    int[] groups = {};
    int used;
    final Map<Integer, BitSet> added = new HashMap<>();
  }

  private final Listing listing;
  private final IntegerScheme[] primes;
  private final int[] firstTotals;
  private final List<Piece.Groups> pieces;
  private final Map<UUID, Slots> batches = new HashMap<>();
  private final long[] totals;
  private int count;

  OpenedInput(Listing listing, List<Piece.Groups> pieces) {
    this.listing = listing;
    this.primes = listing.primes();
    this.firstTotals = listing.firstTotals();
    this.pieces = pieces.stream().sorted(Comparator.comparingLong(Piece.Groups::order)).toList();
    if (pieces.stream().mapToLong(Piece.Groups::order).distinct().count() != pieces.size()) {
      throw Contents.incomplete();
    }
    if (listing.merged()
        && pieces.stream().mapToLong(Piece.Groups::records).sum() > listing.mostRecords()) {
      throw new InvalidInputException(
          "A lookup table or a clock changed while the query ran, so its sums could wrap around."
              + " Run it again.");
    }
    long size = 0;
    for (Piece.Groups piece : pieces) {
      long own = (long) piece.count() * primes.length;
      require(own >= 0 && own * Long.BYTES <= piece.bytes().length);
      size += own;
    }
    if (size > MAX_TOTALS) {
      throw new InvalidInputException(
          "The query's rows times its sums come to over a billion. Group more coarsely, or split it"
              + " with WHERE.");
    }
    this.totals = new long[(int) size];
    this.pieces.forEach(this::addGroups);
  }

  long count() {
    return count;
  }

  /** The caller must have accepted the seals of these sums. */
  void add(Piece.Sums sums, SecretKey key) {
    Slots batch = batches.get(sums.batch());
    require(sums.measure() >= 0 && sums.measure() < firstTotals.length);
    Listing.Sum measure = listing.measures().get(sums.measure());
    require(measure.encrypted() && sums.factors().size() == measure.primes());
    require(sums.firstSlot() >= 0 && sums.slots() >= 0 && sums.slots() <= key.context().ringSize());
    if (batch == null || sums.slots() > batch.groups.length - sums.firstSlot()) {
      throw Contents.incomplete();
    }
    BitSet added = batch.added.computeIfAbsent(sums.measure(), absent -> new BitSet());
    int end = sums.firstSlot() + sums.slots();
    if (!added.get(sums.firstSlot(), end).isEmpty()
        || Arrays.stream(batch.groups, sums.firstSlot(), end).anyMatch(group -> group == 0)) {
      throw Contents.incomplete();
    }
    added.set(sums.firstSlot(), end);
    for (int index = 0; index < measure.primes(); index++) {
      IntegerScheme prime = IntegerScheme.ALL.get(index);
      require(sums.factors().get(index) % prime.modulus() != 0);
      long inverse = prime.inverse(sums.factors().get(index));
      long[] slots;
      try (Ciphertext ciphertext = Ciphertext.read(key, sums.ciphertexts().get(index))) {
        slots = prime.decrypt(key, ciphertext);
      }
      for (int slot = 0; slot < sums.slots(); slot++) {
        int group = batch.groups[sums.firstSlot() + slot] - 1;
        int total = group * primes.length + firstTotals[sums.measure()] + index;
        totals[total] = prime.plus(totals[total], prime.times(slots[slot], inverse));
      }
    }
  }

  /** A total without all of its slots would be a random number. */
  void requireWhole() {
    long encrypted = listing.measures().stream().filter(Listing.Sum::encrypted).count();
    for (Slots batch : batches.values()) {
      if (batch.added.values().stream().filter(slots -> slots.cardinality() == batch.used).count()
          != encrypted) {
        throw Contents.incomplete();
      }
    }
    batches.clear();
  }

  Iterator<@Nullable Object[]> rows() {
    Remainders remainders = new Remainders();
    Iterator<Integer> numbers = IntStream.range(0, count).iterator();
    return Iterators.flatten(
        pieces.iterator(),
        piece -> {
          GroupReader groups = new GroupReader(piece, primes.length);
          return Stream.generate(groups::next)
              .takeWhile(more -> more)
              .<@Nullable Object[]>map(more -> rowOf(groups.key(), numbers.next(), remainders))
              .iterator();
        });
  }

  private @Nullable Object[] rowOf(ByteBuffer key, int group, Remainders remainders) {
    int keys = listing.keys().size();
    @Nullable Object[] row = new Object[keys + firstTotals.length];
    try {
      KeyBytes.read(key, listing.keys(), row);
    } catch (BufferUnderflowException | NumberFormatException | DateTimeException e) {
      throw Format.PIECE.damaged();
    }
    for (int at = 0; at < firstTotals.length; at++) {
      Listing.Sum measure = listing.measures().get(at);
      BigInteger integer =
          remainders.join(totals, group * primes.length + firstTotals[at], measure.primes());
      // Dividing by a power of two is exact in decimals: 1 / 2 is 5 / 10.
      int places = measure.binaryPlaces();
      row[keys + at] =
          new BigDecimal(
              places == 0 ? integer : integer.multiply(BigInteger.valueOf(5).pow(places)),
              measure.decimals() + places);
    }
    return row;
  }

  private void addGroups(Piece.Groups piece) {
    for (GroupReader in = new GroupReader(piece, primes.length); in.next(); count++) {
      for (int at = 0; at < primes.length; at++) {
        require(in.total(at) >= 0 && in.total(at) < primes[at].modulus());
        totals[count * primes.length + at] = primes[at].minus(0, in.total(at));
      }
      require((in.runs() > 0) == (listing.key() != null));
      for (int run = 0; run < in.runs(); run++) {
        claim(
            batches.computeIfAbsent(in.batch(run), absent -> new Slots()),
            in.firstSlot(run),
            in.slots(run));
      }
    }
  }

  private void claim(Slots batch, int first, int slots) {
    require(first >= 0 && slots > 0 && slots <= MAX_BATCH_SLOTS - first);
    if (first + slots > batch.groups.length) {
      batch.groups = Arrays.copyOf(batch.groups, Math.max(first + slots, 2 * batch.groups.length));
    }
    for (int slot = first; slot < first + slots; slot++) {
      if (batch.groups[slot] != 0) {
        throw Contents.incomplete();
      }
      batch.groups[slot] = count + 1;
    }
    batch.used += slots;
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw Format.PIECE.damaged();
    }
  }
}
