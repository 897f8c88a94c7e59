package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.scheme.shares.PackedRows;
import io.authcsher.lake.internal.scheme.shares.Sharing;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.StripeKeys;
import io.authcsher.lake.internal.scheme.shares.TagScheme;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The masks and hash keys of one digit in all stripes of an arranged pass. */
final class PlacedKeys {
  private static final int[][] ABSENT = {};

  private final Arrangement arrangement;
  // A mask is packed like a share, with its flip above its pad.
  private final PackedRows masks;
  private final int[][][] hashKeys;
  private final Set<Tags> tags = new LinkedHashSet<>();
  private Masks current = new Masks(0);
  private int currentRow = -1;

  PlacedKeys(ArrangedRequest request, DigitId digit, Function<ShareLayout, TableKeys> tableKeys) {
    StoredRows stored = request.arrangement().stored();
    this.arrangement = request.arrangement();
    this.masks = new PackedRows(stored.rows());
    this.hashKeys = new int[stored.sources().size()][][];
    Arrays.fill(hashKeys, ABSENT);
    for (int source = 0; source < hashKeys.length; source++) {
      Stripe stripe = stored.sources().get(source).stripe();
      ShareLayout file = request.files().get(stored.sources().get(source).file());
      Optional<ShareLayout.Digit> found = file.digit(digit);
      if (found.isPresent()) {
        StripeKeys keys =
            new StripeKeys(
                tableKeys.apply(file),
                file.file(),
                file.tagEpoch(),
                stripe,
                digit.column(),
                digit.digit());
        putMasks(keys, stripe, found.get().bits(), stored.firstRow(source));
        int pairs = stripe.tags() == TagScheme.BATCHED ? stripe.depth() : stripe.lanes();
        hashKeys[source] = new int[stripe.tags().repetitions()][];
        Arrays.setAll(hashKeys[source], repetition -> keys.hashKeys(repetition, 0, pairs));
        tags.add(new Tags(file.file(), file.tagEpoch()));
      }
    }
  }

  /** Returns the tags that a check of this digit relies on. */
  Set<Tags> tags() {
    return tags;
  }

  /**
   * Returns each repetition's hash keys, in pairs for the rest and the carry. There are none if the
   * stripe's file does not have the digit.
   */
  int[][] hashKeys(int source) {
    return hashKeys[source];
  }

  /** A slot has no bits if it is empty, or if its record's file does not have the digit. */
  Masks masks(int row) {
    if (row != currentRow) {
      int[] places = arrangement.row(row);
      current = new Masks(arrangement.slots());
      currentRow = row;
      for (int slot = 0; slot < places.length; slot++) {
        int storedRow = StoredRows.rowOf(places[slot]);
        int bits = places[slot] == Arrangement.EMPTY ? 0 : masks.bits(storedRow);
        if (bits > 0) {
          long packed = masks.get(storedRow, StoredRows.laneOf(places[slot]));
          current.words()[slot] = Sharing.rest(packed, bits) | Sharing.carry(packed, bits) << 63;
          current.bits()[slot] = (byte) bits;
        }
      }
    }
    return current;
  }

  private void putMasks(StripeKeys keys, Stripe stripe, int digitBits, int firstRow) {
    for (int row = 0; row < stripe.rows(); row++) {
      int bits = stripe.bits(row, digitBits);
      long[] words = keys.masks(row, 0, stripe.width(row));
      for (int lane = 0; lane < words.length; lane++) {
        words[lane] = Sharing.pad(words[lane], bits) | Sharing.flip(words[lane]) << bits;
      }
      masks.put(firstRow + row, words, bits);
    }
  }
}
