package io.authcsher.lake.internal.common.crypto;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Keystream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Secret numbers that are exactly uniform modulo a prime. An instance serves one thread. */
public final class UniformResidues {
  private static final int BUFFER_BYTES = 8192;

  private final long modulus;
  private final long limit;
  private final Keystream random = Keystream.secret();
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).position(BUFFER_BYTES);

  public UniformResidues(IntegerScheme prime) {
    this.modulus = prime.modulus();
    this.limit = Long.MAX_VALUE / modulus * modulus;
  }

  public long next() {
    long draw;
    do {
      if (!buffer.hasRemaining()) {
        random.fill(buffer.clear().array());
      }
      draw = buffer.getLong() >>> 1;
    } while (draw >= limit);
    return draw % modulus;
  }

  public long[] next(int count) {
    long[] residues = new long[count];
    Arrays.setAll(residues, at -> next());
    return residues;
  }
}
