package io.authcsher.lake.internal.protocol.value;

import io.authcsher.he.Ciphertext;
import java.util.List;

/**
 * A CKKS ciphertext in native memory, which belongs to the {@link Circuit} that made it.
 *
 * @param idle what a slot holds if it held zero in every input
 */
public record Operand(Bounds bounds, Ciphertext ciphertext, double idle) {
  /** Replaces the bounds, for a caller that knows better ones than each step alone can give. */
  public Operand with(Bounds known) {
    return new Operand(known, ciphertext, idle);
  }

  public Operand with(Truth known) {
    return with(bounds.withTruth(known));
  }

  /** Multiplies by a power of two, which changes only the unit. */
  public Operand scaled(double factor) {
    return new Operand(
        bounds.timesPlain(bounds.unit() * factor, factor), ciphertext, idle * factor);
  }

  EncryptedVector store() {
    return new EncryptedVector(bounds, List.of(ciphertext.toBytes()));
  }
}
