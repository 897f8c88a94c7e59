package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.common.crypto.UniformResidues;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.TagScheme;
import java.util.Arrays;

/**
 * One of the two independent checks of a digit in an arranged pass. It weights every slot so that
 * the sum over all slots and rows, plus {@link #offset}, is
 *
 * <pre>sum over repetitions r and lanes l of alpha[r] * beta[l] * (hash of the lane - its tag)
 * </pre>
 *
 * That is zero for an honest keeper. Alpha and beta are secret, uniform, and fresh for each stripe.
 */
final class InnerProduct {
  private final StoredRows stored;
  private final PlacedKeys keys;
  private final Repeats repeats;
  private final IntegerScheme prime;
  private final UniformResidues random;
  private final long[][] alphas;
  private final long[][] betas;
  // For each row of records of a batched stripe, this has the sum of alpha times its key, first for
  // the rest and then for the carry.
  private final long[] rowKeys;
  // Such a row has its stripe's betas here, and any other row has none.
  private final long[][] betasOfRow;
  private final int[] copiesLeft;
  private final long[] spent;
  private long offset;

  InnerProduct(StoredRows stored, PlacedKeys keys, Repeats repeats, IntegerScheme prime) {
    this.stored = stored;
    this.keys = keys;
    this.repeats = repeats;
    this.prime = prime;
    this.random = new UniformResidues(prime);
    this.alphas = new long[stored.sources().size()][];
    this.betas = new long[alphas.length][];
    this.rowKeys = new long[2 * stored.rows()];
    this.betasOfRow = new long[stored.rows()][];
    this.copiesLeft = repeats.copies();
    this.spent = new long[2 * copiesLeft.length];
    for (int source = 0; source < alphas.length; source++) {
      Stripe stripe = stored.sources().get(source).stripe();
      alphas[source] = random.next(keys.hashKeys(source).length);
      betas[source] = random.next(alphas[source].length == 0 ? 0 : stripe.lanes());
      if (stripe.tags() == TagScheme.BATCHED) {
        for (int key = 0; key < 2 * stripe.depth(); key++) {
          rowKeys[2 * stored.firstRow(source) + key] = combinedKey(source, key);
        }
        int first = stored.firstRow(source);
        Arrays.fill(betasOfRow, first, first + stripe.depth(), betas[source]);
      }
    }
  }

  /** Fills in the weights of a row's rests and carries. Rows must come once each. */
  void weigh(int[] places, Masks masks, long[] rests, long[] carries) {
    byte[] bits = masks.bits();
    for (int slot = 0; slot < rests.length; slot++) {
      if (bits[slot] == 0) {
        // The slot must hold zero, so any weight will do, and a random one exposes anything else.
        rests[slot] = random.next();
        carries[slot] = random.next();
        continue;
      }
      int row = StoredRows.rowOf(places[slot]);
      long[] batched = betasOfRow[row];
      if (batched != null) {
        long beta = batched[StoredRows.laneOf(places[slot])];
        rests[slot] = prime.times(beta, rowKeys[2 * row]);
        carries[slot] = prime.times(beta, rowKeys[2 * row + 1]);
      } else {
        weighTagOrUnbatched(places[slot], slot, masks, rests, carries);
      }
      int repeat = repeats.numberOf(places[slot]);
      if (repeat >= 0) {
        boolean last = --copiesLeft[repeat] == 0;
        rests[slot] = partOf(rests[slot], 2 * repeat, last);
        carries[slot] = partOf(carries[slot], 2 * repeat + 1, last);
      }
    }
  }

  /** Returns the part of the tags that the consumer holds, under their weights so far. */
  long offset() {
    return offset;
  }

  private void weighTagOrUnbatched(int place, int slot, Masks masks, long[] rests, long[] carries) {
    int row = StoredRows.rowOf(place);
    int lane = StoredRows.laneOf(place);
    int source = stored.sourceOf(row);
    int repetition = row - stored.firstRow(source) - stored.sources().get(source).stripe().depth();
    long beta = betas[source][lane];
    if (repetition < 0) {
      rests[slot] = prime.times(beta, combinedKey(source, 2 * lane));
      carries[slot] = prime.times(beta, combinedKey(source, 2 * lane + 1));
      return;
    }
    long weight = prime.minus(0, prime.times(beta, alphas[source][repetition]));
    rests[slot] = weight;
    carries[slot] = masks.signed(slot, weight);
    offset = prime.plus(offset, prime.times(weight, masks.unmasking(slot)));
  }

  /** A repeated share's weight is split at random, so errors in two copies cannot cancel. */
  private long partOf(long weight, int account, boolean last) {
    long part = last ? prime.minus(weight, spent[account]) : random.next();
    spent[account] = prime.plus(spent[account], part);
    return part;
  }

  private long combinedKey(int source, int position) {
    int[][] hashKeys = keys.hashKeys(source);
    long sum = 0;
    for (int repetition = 0; repetition < hashKeys.length; repetition++) {
      sum =
          prime.plus(sum, prime.times(alphas[source][repetition], hashKeys[repetition][position]));
    }
    return sum;
  }
}
