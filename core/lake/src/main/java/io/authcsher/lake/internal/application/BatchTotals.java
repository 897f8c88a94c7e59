package io.authcsher.lake.internal.application;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.internal.protocol.piece.Buffers;
import io.authcsher.lake.internal.protocol.piece.Ints;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.result.Contents;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;

/**
 * Decrypts the sums of one batch, and adds up each group's slots in it. The groups come in
 * portions, one for each piece that lists some of them.
 */
final class BatchTotals {
  // No batch has more records, and no ring more slots.
  private static final int MAX_SLOTS = 1 << 22;
  // That is twice what a consumer puts in a batch.
  private static final long MAX_TOTALS = 1 << 24;
  private static final int RUN_BYTES = 3 * Integer.BYTES;

  private final Listing listing;
  private final int width;
  private final int[] firstTotals;
  private final Map<Integer, BitSet> addedSlots = new HashMap<>();
  // An entry is one group of one portion. These give its position among its piece's groups.
  private final Ints groups = new Ints();
  private final Ints firstEntries = new Ints();
  private final long[] totals;
  // Each slot has its entry plus one, or zero if no group has it.
  private int[] entries = {};
  private int usedSlots;

  /** Takes the runs of each portion, as {@link #withRun} lists them. */
  BatchTotals(Listing listing, Iterator<ByteBuffer> portions) {
    this.listing = listing;
    this.width = listing.primes().length;
    this.firstTotals = listing.firstTotals();
    portions.forEachRemaining(this::addPortion);
    firstEntries.add(groups.size());
    OpenedInput.require((long) groups.size() * width <= MAX_TOTALS);
    this.totals = new long[groups.size() * width];
  }

  /** Adds to a portion's list that a group has some consecutive slots. */
  static ByteBuffer withRun(ByteBuffer runs, int group, int firstSlot, int slots) {
    OpenedInput.require(firstSlot >= 0 && slots > 0 && slots <= MAX_SLOTS - firstSlot);
    return Buffers.withRoom(runs, RUN_BYTES).putInt(group).putInt(firstSlot).putInt(slots);
  }

  /** The caller must have accepted the seals of these sums. */
  void add(Piece.Sums sums, SecretKey key) {
    OpenedInput.require(sums.measure() >= 0 && sums.measure() < firstTotals.length);
    Listing.Sum measure = listing.measures().get(sums.measure());
    OpenedInput.require(measure.encrypted() && sums.factors().size() == measure.primes());
    OpenedInput.require(
        sums.firstSlot() >= 0 && sums.slots() >= 0 && sums.slots() <= key.context().ringSize());
    if (sums.slots() > entries.length - sums.firstSlot()) {
      throw Contents.incomplete();
    }
    BitSet added = addedSlots.computeIfAbsent(sums.measure(), absent -> new BitSet());
    int end = sums.firstSlot() + sums.slots();
    if (!added.get(sums.firstSlot(), end).isEmpty()
        || Arrays.stream(entries, sums.firstSlot(), end).anyMatch(entry -> entry == 0)) {
      throw Contents.incomplete();
    }
    added.set(sums.firstSlot(), end);
    for (int index = 0; index < measure.primes(); index++) {
      IntegerScheme prime = listing.primeSize().get(index);
      OpenedInput.require(sums.factors().get(index) % prime.modulus() != 0);
      long inverse = prime.inverse(sums.factors().get(index));
      long[] slots;
      try (Ciphertext ciphertext = Ciphertext.read(key, sums.ciphertexts().get(index))) {
        slots = prime.decrypt(key, ciphertext);
      }
      for (int slot = 0; slot < sums.slots(); slot++) {
        int entry = entries[sums.firstSlot() + slot] - 1;
        int total = entry * width + firstTotals[sums.measure()] + index;
        totals[total] = prime.plus(totals[total], prime.times(slots[slot], inverse));
      }
    }
  }

  /** Throws unless every slot was added, since a total that lacks one is a random number. */
  void requireWhole() {
    if (addedSlots.values().stream().filter(slots -> slots.cardinality() == usedSlots).count()
        != listing.measures().stream().filter(Listing.Sum::encrypted).count()) {
      throw Contents.incomplete();
    }
  }

  /** Lists each group of a portion: its position in its piece, and then its totals. */
  byte[] totalsOf(int portion) {
    int first = firstEntries.get(portion);
    int end = firstEntries.get(portion + 1);
    ByteBuffer out = ByteBuffer.allocate((end - first) * (Integer.BYTES + width * Long.BYTES));
    for (int entry = first; entry < end; entry++) {
      out.putInt(groups.get(entry));
      for (int at = 0; at < width; at++) {
        out.putLong(totals[entry * width + at]);
      }
    }
    return out.array();
  }

  private void addPortion(ByteBuffer runs) {
    firstEntries.add(groups.size());
    for (int last = -1; runs.hasRemaining(); ) {
      int group = runs.getInt();
      if (group != last) {
        groups.add(group);
        last = group;
      }
      claim(runs.getInt(), runs.getInt());
    }
  }

  /** Assigns a run of slots to the last entry, and throws if another entry has any of them. */
  private void claim(int first, int slots) {
    if (first + slots > entries.length) {
      entries = Arrays.copyOf(entries, Math.max(first + slots, 2 * entries.length));
    }
    for (int slot = first; slot < first + slots; slot++) {
      if (entries[slot] != 0) {
        throw Contents.incomplete();
      }
      entries[slot] = groups.size();
    }
    usedSlots += slots;
  }
}
