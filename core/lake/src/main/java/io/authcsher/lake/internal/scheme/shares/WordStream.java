package io.authcsher.lake.internal.scheme.shares;

import io.authcsher.he.Keystream;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.UUID;

/** Random words for each row of a stripe, readable from any place. */
public record WordStream(Secret key) {
  public static WordStream dataMasks(
      Secret tableMask, UUID file, Stripe stripe, int column, int digit) {
    return new WordStream(tableMask.derive("data-masks", file, stripe.index(), column, digit));
  }

  // Each row has its own stretch of the stream, long enough for the widest stripe's pairs.
  public long[] words(int row, int first, int count) {
    long position = (2L * Stripe.MAX_LANES * row + first) * Long.BYTES;
    byte[] bytes = new Keystream(key.bytes(), position).fill(new byte[count * Long.BYTES]);
    long[] words = new long[count];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words);
    return words;
  }
}
