package io.authcsher.lake.internal.scheme.shares;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Turns one digit of a stripe into rows of shares and tags, and back. */
public record StripeSharer(StripeKeys keys, Stripe stripe, int bits) {
  /** Takes the digit for every record of the file, and gives each row to the sink in order. */
  public void share(int[] digits, BiConsumer<Integer, long[]> sink) {
    Hashes hashes = new Hashes();
    for (int row = 0; row < stripe.depth(); row++) {
      long[] shares = keys.masks(row, 0, stripe.width(row));
      int first = stripe.firstRecord() + row * stripe.lanes();
      for (int lane = 0; lane < shares.length; lane++) {
        shares[lane] =
            Sharing.share(Integer.toUnsignedLong(digits[first + lane]), shares[lane], bits);
      }
      hashes.add(row, shares);
      sink.accept(row, shares);
    }
    for (int row = stripe.depth(); row < stripe.rows(); row++) {
      sink.accept(row, hashes.tags(row));
    }
  }

  /**
   * Returns the digit for every record of the stripe, or nothing if any tag is not exactly right.
   */
  public Optional<int[]> recover(IntFunction<long[]> rows) {
    int[] digits = new int[stripe.records()];
    Hashes hashes = new Hashes();
    long overflow = 0;
    for (int row = 0; row < stripe.depth(); row++) {
      long[] shares = rows.apply(row);
      long[] masks = keys.masks(row, 0, shares.length);
      hashes.add(row, shares);
      for (int lane = 0; lane < shares.length; lane++) {
        long digit = Sharing.recover(shares[lane], masks[lane], bits);
        digits[row * stripe.lanes() + lane] = (int) digit;
        overflow |= digit >>> bits;
      }
    }
    boolean valid = overflow == 0;
    for (int row = stripe.depth(); row < stripe.rows(); row++) {
      valid &= Arrays.equals(rows.apply(row), hashes.tags(row));
    }
    return valid ? Optional.of(digits) : Optional.empty();
  }

  private final class Hashes {
    private final boolean batched = stripe.tags() == TagScheme.BATCHED;
    private final long[][] sums = new long[stripe.tags().repetitions()][stripe.lanes()];
    private final int[][] hashKeys = new int[sums.length][];

    Hashes() {
      Arrays.setAll(
          hashKeys,
          repetition -> keys.hashKeys(repetition, 0, batched ? stripe.depth() : stripe.lanes()));
    }

    // The carry is hashed in place, at the weight that it has in the value.
    void add(int row, long[] shares) {
      long carryBit = 1L << bits;
      for (int repetition = 0; repetition < sums.length; repetition++) {
        long[] sum = sums[repetition];
        int[] pairs = hashKeys[repetition];
        if (batched) {
          long restKey = pairs[2 * row];
          long carryKey = pairs[2 * row + 1];
          for (int lane = 0; lane < shares.length; lane++) {
            sum[lane] +=
                restKey * (shares[lane] & (carryBit - 1)) + carryKey * (shares[lane] & carryBit);
          }
        } else {
          for (int lane = 0; lane < shares.length; lane++) {
            sum[lane] +=
                pairs[2 * lane] * (shares[lane] & (carryBit - 1))
                    + pairs[2 * lane + 1] * (shares[lane] & carryBit);
          }
        }
      }
    }

    long[] tags(int row) {
      long[] sum = sums[row - stripe.depth()];
      long[] tags = keys.masks(row, 0, stripe.lanes());
      int tagBits = stripe.bits(row, bits);
      Arrays.setAll(tags, lane -> Sharing.share(sum[lane], tags[lane], tagBits));
      return tags;
    }
  }
}
