package io.authcsher.lake.internal.consumer.release;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.crypto.UniformResidues;
import io.authcsher.lake.internal.consumer.arrange.Batch;
import io.authcsher.lake.internal.consumer.arrange.ClearColumn;
import io.authcsher.lake.internal.consumer.arrange.Destination;
import io.authcsher.lake.internal.consumer.arrange.Packing;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.protocol.piece.GroupWriter;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.ExactBounds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Releases one batch's sums. Every slot gets a fresh uniform blind, so a decrypted ciphertext shows
 * nothing. Each group gets the total of its slots' blinds, which uncovers the group's sum alone.
 */
public final class BlindedBatch {
  // Two limbs hold a plaintext prime and a rescaling's noise.
  private static final int RELEASED_LIMBS = 2;
  // The totals of a batch's groups take 8 bytes each.
  private static final int MAX_TOTALS = 1 << 23;

  private final UUID id = RandomIds.next();
  private final int input;
  private final Batch batch;
  private final Packing packing;
  private final Primes primes;
  private final int[] firstTotals;
  private final int width;
  private final long[] totals;
  private final boolean encrypted;

  public BlindedBatch(
      int input, Listing listing, List<Measure> measures, Batch batch, Packing packing) {
    this.input = input;
    this.batch = batch;
    this.packing = packing;
    this.primes = listing.primeSize();
    this.firstTotals = listing.firstTotals();
    this.width = listing.primes().length;
    this.totals = new long[batch.keys().size() * width];
    this.encrypted = listing.key() != null;
    int[] sizes = batch.groupSizes();
    for (int at = 0; at < measures.size(); at++) {
      for (Measure.Product product : measures.get(at).products()) {
        for (int prime = 0;
            product.factors().isEmpty() && prime < measures.get(at).primes();
            prime++) {
          addClear(product, sizes, firstTotals[at] + prime, primes.get(prime));
        }
      }
    }
  }

  public static int maxGroups(List<Measure> measures) {
    return Math.max(1, MAX_TOTALS / Math.max(1, measures.stream().mapToInt(Measure::primes).sum()));
  }

  /** Blinds, re-randomises and floods one measure's sum over the rows of some slots. */
  public Piece.Sums release(
      PublicKey key, Destination.Slots slots, int measure, EncryptedVector sum, Set<UUID> seals) {
    List<Long> factors = new ArrayList<>();
    List<byte[]> ciphertexts = new ArrayList<>();
    for (int index = 0; index < sum.ciphertexts().size(); index++) {
      IntegerScheme prime = primes.get(index);
      long factor = ((ExactBounds) sum.shape()).factors().get(index);
      long[] blinds = new UniformResidues(prime).next(key.context().ringSize());
      for (int slot = 0; slot < slots.count(); slot++) {
        int total = packing.groupOf(slots.first() + slot) * width + firstTotals[measure] + index;
        totals[total] = prime.plus(totals[total], blinds[slot]);
      }
      Ciphertext released = blinded(key, prime, sum.ciphertexts().get(index), blinds, factor);
      // Anyone could rescale a flooded ciphertext, so doing it here only makes it smaller.
      while (released.limbs() > RELEASED_LIMBS) {
        try (Ciphertext larger = released) {
          factor = prime.times(factor, prime.inverse(key.context().prime(larger.limbs() - 1)));
          released = prime.rescale(larger);
        }
      }
      try (Ciphertext smallest = released) {
        ciphertexts.add(smallest.toBytes());
      }
      factors.add(factor);
    }
    return new Piece.Sums(
        input, id, slots.first(), slots.count(), measure, Set.copyOf(seals), factors, ciphertexts);
  }

  /**
   * Lists a group with its totals, once every sum has been released. With these an application
   * could read the batch's part of the group, so they must be merged before they leave.
   */
  public void writeGroup(int group, int records, GroupWriter out) {
    out.addGroup(batch.keys().key(group), totals, group * width, width);
    out.countRecords(records);
    if (encrypted && packing.fullSlots(group) > 0) {
      out.addRun(id, packing.firstFullSlot(group), packing.fullSlots(group));
    }
    if (encrypted && packing.lastSlot(group) >= 0) {
      out.addRun(id, packing.lastSlot(group), 1);
    }
  }

  private static Ciphertext blinded(
      PublicKey key, IntegerScheme prime, byte[] sum, long[] blinds, long factor) {
    long[] scaled = Arrays.stream(blinds).map(blind -> prime.times(blind, factor)).toArray();
    try (Ciphertext bare = Ciphertext.read(key, sum);
        Ciphertext cover = prime.encryptFlooded(key, bare.limbs(), scaled)) {
      return bare.add(cover);
    }
  }

  /** The application subtracts a group's total, so a term of clear values goes in negated. */
  private void addClear(Measure.Product term, int[] sizes, int position, IntegerScheme prime) {
    long coefficient = prime.reduce(term.coefficient().negate());
    if (term.inputs().isEmpty()) {
      for (int group = 0; group < sizes.length; group++) {
        int total = group * width + position;
        totals[total] = prime.plus(totals[total], prime.times(coefficient, sizes[group]));
      }
      return;
    }
    ClearColumn[] columns =
        term.inputs().stream().map(batch.inputs()::get).toArray(ClearColumn[]::new);
    for (int entry = 0; entry < batch.groups().size(); entry++) {
      long value = coefficient;
      for (ClearColumn column : columns) {
        value = prime.times(value, column.residue(entry, prime));
      }
      int total = batch.groups().get(entry) * width + position;
      totals[total] = prime.plus(totals[total], value);
    }
  }
}
