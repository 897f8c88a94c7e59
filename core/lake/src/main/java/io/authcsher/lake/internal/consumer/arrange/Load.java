package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.scheme.shares.PackedRows;
import io.authcsher.lake.internal.scheme.shares.Stripe;

/**
 * Says what the heaviest pass over a batch reads. The memory that a stripe takes follows from it.
 *
 * @param digitBits the sum of the digits' sizes
 * @param channels the sum of the digits' numbers of primes
 */
public record Load(int digits, int digitBits, int channels) {
  public static final Load NONE = new Load(0, 0, 0);

  static final long STRIPE_BYTES = 96 << 20;

  // The check keeps two weights for each lane, and four for each row and each repeated share.
  private static final int BYTES_PER_LANE = 2 * Long.BYTES;
  private static final int BYTES_PER_ROW = 4 * Long.BYTES;
  private static final int BYTES_PER_REPEAT = 4 * Long.BYTES + Integer.BYTES;

  public Load max(Load other) {
    return new Load(
        Math.max(digits, other.digits),
        Math.max(digitBits, other.digitBits),
        Math.max(channels, other.channels));
  }

  /** Returns what the keeper holds of the stripe. The consumer holds as much of its masks. */
  long sharedBytes(Stripe stripe) {
    return digits
            * (StoredRows.packedBytes(stripe, 0) + PackedRows.BYTES_PER_ROW * (long) stripe.rows())
        + (long) StoredRows.sharesOf(stripe) * digitBits / Byte.SIZE;
  }

  long bytes(Stripe stripe) {
    int keysPerLane = stripe.depth() == 1 ? 2 * stripe.tags().repetitions() : 0;
    return sharedBytes(stripe)
        + (long) digits * stripe.lanes() * keysPerLane * Integer.BYTES
        + (long) channels * (stripe.lanes() * BYTES_PER_LANE + stripe.rows() * BYTES_PER_ROW);
  }

  /**
   * Returns how many batches a stripe counts for, by the memory and the rows that it takes. Any two
   * batches in a row that end for those reasons fill one.
   */
  public double shareOfBatch(Stripe stripe) {
    return 2
        * ((double) bytes(stripe) / STRIPE_BYTES + (double) stripe.rows() / StoredRows.MAX_ROWS);
  }

  long bytesPerRepeat() {
    return (long) channels * BYTES_PER_REPEAT;
  }
}
