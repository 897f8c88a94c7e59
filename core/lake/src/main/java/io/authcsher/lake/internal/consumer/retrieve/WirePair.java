package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.Engine;
import io.authcsher.he.IntegerSum;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.protocol.wire.Target;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Two ciphertexts as they came from the keeper. Under BGV each is transformed when it is first
 * used, and then serves the check and every sum. Closing the pair frees both.
 */
public final class WirePair implements AutoCloseable {
  private final PublicKey key;
  private final Target target;
  private final Engine engine;
  private final @Nullable IntegerSum[] halves = new IntegerSum[2];
  private byte[] bytes;

  WirePair(byte[] bytes, PublicKey key, Target target, Engine engine) {
    this.bytes = bytes;
    this.key = key;
    this.target = target;
    this.engine = engine;
  }

  /** Returns an array that starts with the pair. */
  public byte[] bytes() {
    return bytes;
  }

  /** Returns twice the first or the second ciphertext. The pair still owns it. */
  public IntegerSum doubled(int half) {
    IntegerSum known = halves[half];
    if (known == null) {
      known =
          new IntegerSum.Family(key, target.prime(), engine)
              .doubled(bytes, offsetOf(half), target.limbs());
      halves[half] = known;
    }
    return known;
  }

  int limbs() {
    return target.limbs();
  }

  int offsetOf(int half) {
    return half * key.context().wireBytes(target.limbs());
  }

  /** Lets the pair outlive the stream's array, which is about to be used again. */
  void keep() {
    bytes = halves[0] != null && halves[1] != null ? new byte[0] : bytes.clone();
  }

  @Override
  public void close() {
    Arrays.stream(halves).filter(Objects::nonNull).forEach(IntegerSum::close);
  }
}
