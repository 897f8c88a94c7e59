package io.authcsher.lake.internal.scheme.shares;

import io.authcsher.lake.internal.scheme.keys.TableKeys;
import java.util.Arrays;
import java.util.UUID;

/** The pads, flips and hash keys of one digit of one stripe, readable from any lane. */
public final class StripeKeys {
  private final Stripe stripe;
  private final WordStream dataMasks;
  private final WordStream tagMasks;
  private final WordStream hashKeys;

  public StripeKeys(TableKeys keys, UUID file, int tagEpoch, Stripe stripe, int column, int digit) {
    this.stripe = stripe;
    this.dataMasks = WordStream.dataMasks(keys.mask(), file, stripe, column, digit);
    this.tagMasks =
        new WordStream(
            keys.mac().derive("tag-masks", file, stripe.index(), column, digit, tagEpoch));
    this.hashKeys =
        new WordStream(
            keys.mac().derive("hash-keys", file, stripe.index(), column, digit, tagEpoch));
  }

  /** Returns the masks of lanes of a data row or a tag row. Those of unused lanes are zero. */
  public long[] masks(int row, int firstLane, int lanes) {
    int used = Math.max(0, Math.min(lanes, stripe.width(row) - firstLane));
    long[] masks =
        row < stripe.depth()
            ? dataMasks.words(row, firstLane, used)
            : tagMasks.words(row - stripe.depth(), firstLane, used);
    return used == lanes ? masks : Arrays.copyOf(masks, lanes);
  }

  /**
   * Returns one repetition's keys, in pairs for the rest and the carry: a pair for each row of a
   * batched stripe, or for each lane of an unbatched one.
   */
  public int[] hashKeys(int repetition, int firstPair, int pairs) {
    long[] words = hashKeys.words(repetition, 2 * firstPair, 2 * pairs);
    int[] keys = new int[words.length];
    int keyBits = stripe.tags().keyBits();
    for (int i = 0; i < keys.length; i++) {
      keys[i] = (int) Sharing.pad(words[i], keyBits);
    }
    return keys;
  }
}
