package io.authcsher.lake.internal.consumer.release;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.protocol.piece.GroupReader;
import io.authcsher.lake.internal.protocol.piece.GroupWriter;
import io.authcsher.lake.internal.protocol.piece.Ints;
import io.authcsher.lake.internal.protocol.piece.KeyTable;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.piece.Piece;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The groups of one input, each with its totals added up and all of its runs of slots. */
final class MergedGroups {
  private static final int NONE = -1;

  private final int input;
  private final Listing listing;
  private final @Nullable Veil veil;
  private final IntegerScheme[] primes;
  private final KeyTable keys = new KeyTable();
  private final List<UUID> batches = new ArrayList<>();
  private final Map<UUID, Integer> batchNumbers = new HashMap<>();
  private final Ints lastRuns = new Ints();
  // A run is four numbers: its batch, its first slot, its length, and its group's run before it.
  private final Ints runs = new Ints();
  private long[] totals = {};
  private long records;
  private int written;

  MergedGroups(int input, Listing listing, @Nullable Veil veil) {
    if (veil == null && !listing.cohorts().isEmpty()) {
      throw new IllegalArgumentException("a rule's groups leave under a veil");
    }
    this.listing = listing;
    this.veil = veil;
    this.input = input;
    this.primes = listing.primes();
  }

  void add(Piece.Groups piece) {
    records += piece.records();
    for (UUID batch : piece.batches()) {
      if (batchNumbers.putIfAbsent(batch, batches.size()) == null) {
        batches.add(batch);
      }
    }
    for (GroupReader in = new GroupReader(piece, primes.length); in.next(); ) {
      int group = keys.numberOf(in.key());
      if (group == lastRuns.size()) {
        lastRuns.add(NONE);
        if (Math.multiplyExact(group + 1, primes.length) > totals.length) {
          totals = Arrays.copyOf(totals, Math.multiplyExact(group + 1 + group / 2, primes.length));
        }
      }
      for (int at = 0; at < primes.length; at++) {
        int total = group * primes.length + at;
        totals[total] = primes[at].plus(totals[total], in.total(at));
      }
      for (int run = 0; run < in.runs(); run++) {
        int start = runs.size();
        runs.add(requireNonNull(batchNumbers.get(in.batch(run))));
        runs.add(in.firstSlot(run));
        runs.add(in.slots(run));
        runs.add(lastRuns.get(group));
        lastRuns.set(group, start);
      }
    }
  }

  Iterator<Piece> pieces(int part) {
    return Iterators.flatten(
        Stream.generate(() -> written < keys.size()).takeWhile(more -> more).iterator(),
        more -> nextPieces(part));
  }

  /** Returns a piece of groups, and then their locks. */
  private Iterator<Piece> nextPieces(int part) {
    VeiledGroups veiled = veil == null ? null : new VeiledGroups(veil, listing);
    GroupWriter out = new GroupWriter(input);
    out.countRecords(written == 0 ? records : 0);
    for (; written < keys.size() && !out.isFull(); written++) {
      long[] own =
          Arrays.copyOfRange(totals, written * primes.length, (written + 1) * primes.length);
      if (veiled != null) {
        veiled.apply(keys.key(written), own);
      }
      out.addGroup(keys.key(written), own, 0, own.length);
      for (int run = lastRuns.get(written); run != NONE; run = runs.get(run + 3)) {
        out.addRun(batches.get(runs.get(run)), runs.get(run + 1), runs.get(run + 2));
      }
    }
    long order = (long) part << Integer.SIZE | written;
    return Iterators.inTurn(
        () -> List.<Piece>of(out.toPiece(order)).iterator(),
        () -> veiled == null ? Collections.emptyIterator() : veiled.locks(input, order));
  }
}
