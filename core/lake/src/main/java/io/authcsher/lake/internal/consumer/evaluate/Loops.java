package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.PublicKey;
import io.authcsher.he.Reconstruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** The native loops that an approximate evaluation's sums take turns with. */
final class Loops implements AutoCloseable {
  private final Supplier<Reconstruction> maker;
  private final int pairBytes;
  private final List<Reconstruction> all = new ArrayList<>();
  private final Deque<Reconstruction> idle = new ArrayDeque<>();

  Loops(PublicKey key, int limbs, Engine engine) {
    this.maker = () -> new Reconstruction(key, limbs, engine);
    this.pairBytes = 2 * key.context().wireBytes(limbs);
  }

  Reconstruction borrow() {
    Reconstruction loop = idle.poll();
    if (loop == null) {
      loop = maker.get();
      all.add(loop);
    }
    return loop;
  }

  /** Returns the loop's sum, and takes the loop back. */
  Ciphertext finish(Reconstruction loop) {
    Ciphertext sum = loop.finish();
    idle.add(loop);
    return sum;
  }

  /** Returns ciphertexts of zero, to go with offsets that need no share. */
  byte[] zeroPair() {
    return new byte[pairBytes];
  }

  @Override
  public void close() {
    all.forEach(Reconstruction::close);
  }
}
