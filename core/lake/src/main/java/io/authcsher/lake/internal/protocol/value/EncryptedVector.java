package io.authcsher.lake.internal.protocol.value;

import io.authcsher.lake.InvalidInputException;
import java.util.List;

/** Serialized ciphertexts, and what is known of their numbers. CKKS has one. */
public record EncryptedVector(Shape shape, List<byte[]> ciphertexts) {
  public Bounds bounds() {
    if (shape instanceof Bounds bounds) {
      return bounds;
    }
    throw new InvalidInputException(
        "Exact values can only be added, subtracted and multiplied with each other, and aggregated."
            + " Read without precision=exact.");
  }

  public EncryptedVector summed(long records) {
    return new EncryptedVector(shape.summed(records, 1), ciphertexts);
  }
}
