package io.authcsher.lake.internal.protocol.value;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.MalformedDataException;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.common.codec.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Owns the ciphertexts of one computation, and frees them when it is closed. */
final class Arena implements AutoCloseable {
  private final List<Ciphertext> owned = new ArrayList<>();

  Ciphertext own(Ciphertext ciphertext) {
    owned.add(ciphertext);
    return ciphertext;
  }

  Ciphertext read(PublicKey key, byte[] bytes) {
    try {
      return own(Ciphertext.read(key, bytes));
    } catch (MalformedDataException e) {
      throw Format.VALUE.damaged();
    }
  }

  /** Frees all that the steps made, except their result. */
  Operand scoped(Supplier<Operand> steps) {
    int before = owned.size();
    Operand result = steps.get();
    List<Ciphertext> made = owned.subList(before, owned.size());
    made.stream()
        .filter(ciphertext -> !ciphertext.equals(result.ciphertext()))
        .forEach(Ciphertext::close);
    made.removeIf(ciphertext -> !ciphertext.equals(result.ciphertext()));
    return result;
  }

  @Override
  public void close() {
    owned.forEach(Ciphertext::close);
  }
}
