package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.common.crypto.UniformResidues;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.TagScheme;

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
  // For a batched stripe's row of records, the sum of alpha times its key: for the rest, then the
  // carry.
  private final long[] rowKeys;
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
      }
    }
  }

  /** Fills in the weights of a row's rests and carries. Rows must come once each. */
  void weigh(int[] places, Masks masks, double[] rests, double[] carries) {
    for (int slot = 0; slot < rests.length; slot++) {
      if (masks.bits()[slot] == 0) {
        // The slot must hold zero, so any weight will do, and a random one exposes anything else.
        rests[slot] = (double) random.next();
        carries[slot] = (double) random.next();
        continue;
      }
      int row = StoredRows.rowOf(places[slot]);
      int lane = StoredRows.laneOf(places[slot]);
      int source = stored.sourceOf(row);
      int depth = stored.sources().get(source).stripe().depth();
      int repetition = row - stored.firstRow(source) - depth;
      long beta = betas[source][lane];
      if (repetition >= 0) {
        long weight = prime.minus(0, prime.times(beta, alphas[source][repetition]));
        rests[slot] = (double) weight;
        carries[slot] = (double) weight * masks.sign(slot);
        offset = prime.plus(offset, prime.times(weight, masks.unmasking(slot) % prime.modulus()));
        continue;
      }
      long rest = prime.times(beta, depth > 1 ? rowKeys[2 * row] : combinedKey(source, 2 * lane));
      long carry =
          prime.times(beta, depth > 1 ? rowKeys[2 * row + 1] : combinedKey(source, 2 * lane + 1));
      int repeat = repeats.numberOf(places[slot]);
      if (repeat >= 0) {
        boolean last = --copiesLeft[repeat] == 0;
        rest = partOf(rest, 2 * repeat, last);
        carry = partOf(carry, 2 * repeat + 1, last);
      }
      rests[slot] = (double) rest;
      carries[slot] = (double) carry;
    }
  }

  /** Returns the part of the tags that the consumer holds, under their weights so far. */
  long offset() {
    return offset;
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
