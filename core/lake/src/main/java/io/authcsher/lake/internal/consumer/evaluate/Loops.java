package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.PublicKey;
import io.authcsher.he.Reconstruction;
import io.authcsher.lake.internal.protocol.wire.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The native loops that an evaluation's sums take turns with. */
final class Loops implements AutoCloseable {
  private final PublicKey key;
  private final Engine engine;
  private final List<Reconstruction> all = new ArrayList<>();
  private final Map<Target, Deque<Reconstruction>> idle = new HashMap<>();

  Loops(PublicKey key, Engine engine) {
    this.key = key;
    this.engine = engine;
  }

  /** Returns the number of slots under BGV. */
  int slots() {
    return key.context().ringSize();
  }

  Reconstruction borrow(Target target) {
    Reconstruction loop = idleOf(target).poll();
    if (loop == null) {
      loop = new Reconstruction(key, target.limbs(), engine, target.modulus());
      all.add(loop);
    }
    return loop;
  }

  /** Returns the loop's sum, and takes the loop back. */
  Ciphertext finish(Target target, Reconstruction loop) {
    Ciphertext sum = loop.finish();
    idleOf(target).add(loop);
    return sum;
  }

  /** Returns ciphertexts of zero, to go with offsets that need no share. */
  byte[] zeroPair(Target target) {
    return new byte[2 * key.context().wireBytes(target.limbs())];
  }

  @Override
  public void close() {
    all.forEach(Reconstruction::close);
  }

  private Deque<Reconstruction> idleOf(Target target) {
    return idle.computeIfAbsent(target, absent -> new ArrayDeque<>());
  }
}
