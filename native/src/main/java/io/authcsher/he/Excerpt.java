package io.authcsher.he;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/**
 * Holds some coefficients of a ciphertext, at 32 bits each. The others cannot be decrypted from it,
 * and their values are not in it.
 */
public final class Excerpt {
  private final int[] randomHalf;
  private final int[] bodies;
  private final int first;

  Excerpt(int[] randomHalf, int[] bodies, int first) {
    this.randomHalf = randomHalf;
    this.bodies = bodies;
    this.first = first;
  }

  /**
   * Reads an excerpt of a {@link Bfv} ciphertext. Throws a {@link BufferUnderflowException} if it
   * is cut short.
   */
  public static Excerpt read(ByteBuffer in, int first, int count) {
    return new Excerpt(Sample.readInts(in, Bfv.SIZE), Sample.readInts(in, count), first);
  }

  public byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(Integer.BYTES * (randomHalf.length + bodies.length));
    out.asIntBuffer().put(randomHalf).put(bodies);
    return out.array();
  }

  /** Returns one coefficient as a sample. The index counts from the excerpt's first coefficient. */
  public Sample sample(int index) {
    int position = first + index;
    int[] words = new int[randomHalf.length + 1];
    for (int i = 0; i < randomHalf.length; i++) {
      words[i] =
          i <= position ? randomHalf[position - i] : -randomHalf[randomHalf.length + position - i];
    }
    words[randomHalf.length] = bodies[index];
    return new Sample(words);
  }
}
