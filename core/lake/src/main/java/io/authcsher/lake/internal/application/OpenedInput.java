package io.authcsher.lake.internal.application;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.protocol.piece.GroupReader;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.result.Contents;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one input of a query. A group's sum is that of its slots, less that of its blinds.
 *
 * <p>Groups are listed by piece, but ciphertexts hold slots by batch, and a piece's groups may lie
 * in every batch. So the slots' places, and later their totals, go through the disk. Memory holds
 * one batch or one piece at a time.
 */
final class OpenedInput {
  /**
   * A piece of groups, by its position in the result.
   *
   * @param totals where its portions' totals are kept
   * @param locks the positions of the pieces with its locks, in their order
   */
  private record Listed(int index, List<Integer> totals, Map<Integer, Integer> locks) {}

  /** The groups of one piece that have slots in one batch, and where their runs are kept. */
  private record Portion(Listed piece, int runs) {}

  private final Contents contents;
  private final int input;
  private final Scratch scratch;
  private final Listing listing;
  private final IntegerScheme[] primes;
  private final int[] firstTotals;
  private final Map<Long, Listed> pieces = new TreeMap<>();
  private final Map<UUID, List<Portion>> batches = new HashMap<>();
  private long count;
  private long records;

  OpenedInput(Contents contents, int input, Scratch scratch) {
    this.contents = contents;
    this.input = input;
    this.scratch = scratch;
    this.listing = contents.head().inputs().get(input);
    this.primes = listing.primes();
    this.firstTotals = listing.firstTotals();
  }

  long count() {
    return count;
  }

  /** Checks a piece of groups, given its position in the result, and notes their slots. */
  void list(int index, Piece.Groups piece) {
    Listed listed = new Listed(index, new ArrayList<>(), new TreeMap<>());
    if (pieces.put(piece.order(), listed) != null) {
      throw Contents.incomplete();
    }
    records += piece.records();
    if (listing.merged() && records > listing.mostRecords()) {
      throw new InvalidInputException(
          "A lookup table or a clock changed while the query ran, so its sums could wrap around."
              + " Run it again.");
    }
    Map<UUID, ByteBuffer> runs = new HashMap<>();
    GroupReader in = new GroupReader(piece, primes.length);
    for (int group = 0; in.next(); group++, count++) {
      for (int at = 0; at < primes.length; at++) {
        require(in.total(at) >= 0 && in.total(at) < primes[at].modulus());
      }
      require((in.runs() > 0) == (listing.key() != null));
      for (int run = 0; run < in.runs(); run++) {
        ByteBuffer known = runs.computeIfAbsent(in.batch(run), absent -> ByteBuffer.allocate(0));
        runs.put(
            in.batch(run), BatchTotals.withRun(known, group, in.firstSlot(run), in.slots(run)));
      }
    }
    runs.forEach(
        (batch, own) ->
            batches
                .computeIfAbsent(batch, absent -> new ArrayList<>())
                .add(new Portion(listed, scratch.put(bytesIn(own)))));
  }

  /** Notes a piece of locks, once all groups are listed. */
  void list(int index, Piece.Locks piece) {
    Listed listed = pieces.get(piece.order());
    if (listed == null || listed.locks.put(piece.index(), index) != null) {
      throw Contents.incomplete();
    }
  }

  /** Returns the batches in which its groups have slots. */
  Set<UUID> batches() {
    return batches.keySet();
  }

  /** The caller must have listed all groups, and accepted every seal. */
  void decrypt(Map<UUID, SecretKey> secrets) {
    batches.forEach(
        (batch, portions) -> {
          BatchTotals totals =
              new BatchTotals(
                  listing,
                  Iterators.map(portions.iterator(), portion -> scratch.get(portion.runs)));
          for (int index : contents.sums().getOrDefault(batch, List.of())) {
            Piece.Sums sums = (Piece.Sums) contents.pieces().piece(index);
            if (sums.input() != input) {
              throw Contents.incomplete();
            }
            totals.add(sums, requireNonNull(secrets.get(listing.key())));
          }
          totals.requireWhole();
          for (int at = 0; at < portions.size(); at++) {
            portions.get(at).piece.totals.add(scratch.put(totals.totalsOf(at)));
          }
        });
  }

  Iterator<@Nullable Object[]> rows() {
    Remainders remainders = new Remainders(listing.primeSize());
    return Iterators.flatten(
        pieces.values().iterator(),
        listed -> {
          Piece.Groups piece = (Piece.Groups) contents.pieces().piece(listed.index);
          long[] totals = totalsOf(piece, listed);
          Withholding withholding = new Withholding(listing, totals);
          for (int index : listed.locks.values()) {
            withholding.tryLocks((Piece.Locks) contents.pieces().piece(index));
          }
          withholding.uncover();
          GroupReader groups = new GroupReader(piece, primes.length);
          return IntStream.iterate(0, group -> groups.next(), group -> group + 1)
              .<@Nullable Object[]>mapToObj(group -> rowOf(groups.key(), totals, group, remainders))
              .iterator();
        });
  }

  private long[] totalsOf(Piece.Groups piece, Listed listed) {
    long[] totals = new long[piece.count() * primes.length];
    GroupReader blinds = new GroupReader(piece, primes.length);
    for (int first = 0; blinds.next(); first += primes.length) {
      for (int at = 0; at < primes.length; at++) {
        totals[first + at] = primes[at].minus(0, blinds.total(at));
      }
    }
    for (int portion : listed.totals) {
      for (ByteBuffer slots = scratch.get(portion); slots.hasRemaining(); ) {
        int first = slots.getInt() * primes.length;
        for (int at = 0; at < primes.length; at++) {
          totals[first + at] = primes[at].plus(totals[first + at], slots.getLong());
        }
      }
    }
    return totals;
  }

  private @Nullable Object[] rowOf(
      ByteBuffer key, long[] totals, int group, Remainders remainders) {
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
    Withholding.dropBelowThresholds(listing, row);
    return row;
  }

  private static byte[] bytesIn(ByteBuffer written) {
    byte[] bytes = new byte[written.position()];
    written.get(0, bytes);
    return bytes;
  }

  static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw Format.PIECE.damaged();
    }
  }
}
