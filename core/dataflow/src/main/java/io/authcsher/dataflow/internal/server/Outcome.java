package io.authcsher.dataflow.internal.server;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;

import io.authcsher.lake.internal.common.codec.Format;
import java.util.List;

/**
 * Holds a run's result, which is a ciphertext for each value and one that authenticates their
 * number.
 */
public record Outcome(int attempt, List<byte[]> ciphertexts) {
  public static Outcome read(byte[] bytes) {
    Format.Message<Integer> message = Format.DATAFLOW_RESULT.decodeWithChecksum(bytes, INT);
    return new Outcome(message.header(), message.parts());
  }

  public byte[] toBytes() {
    return Format.DATAFLOW_RESULT.encodeWithChecksum(INT, attempt, ciphertexts);
  }
}
