package io.authcsher.he;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The consumer's checking loop. Every ciphertext added goes into each range sum under a fresh,
 * secret rotation of its coefficients, and into the residuals under the caller's weights.
 *
 * <p>A ciphertext with a word out of range throws {@link MalformedDataException}, from the call
 * that adds it or from a later one, and at the latest from {@link #finish}.
 */
public final class Fold extends Loop {
  public static final int RANGE_SUMS = 5;

  /** A residual holds its slots at the scale 2 to this power, doubling included. */
  public static final int RESIDUAL_BITS = SEND_BITS + 70 + 1;

  private final int residuals;

  public Fold(PublicKey key, int limbs, Engine engine, int residuals) {
    this(key, limbs, engine, 0, residuals);
  }

  /** Takes the modulus of an {@link IntegerScheme}, or 0 for CKKS. */
  public Fold(PublicKey key, int limbs, Engine engine, long modulus, int residuals) {
    super(key, key.call(id -> Jni.newFold(id, engine.code, limbs, modulus, residuals)));
    this.residuals = residuals;
  }

  /** Adds a ciphertext to the range sums alone. */
  public void add(byte[] wire, int offset) {
    add(wire, offset, new int[residuals]);
  }

  /** Adds it to each residual at one integer weight, of at most 2^24 in magnitude. */
  public void add(byte[] wire, int offset, int[] weights) {
    fold(wire, offset, weights, new double[0][]);
  }

  /** Adds it to each residual at a weight for each slot. A residual given null is left alone. */
  public void add(byte[] wire, int offset, double[][] slotWeights) {
    fold(wire, offset, new int[residuals], slotWeights);
  }

  /** Adds a plain number to each slot of a residual. */
  public void addOffsets(int residual, double[] offsets) {
    run(id -> Jni.foldOffsets(id, residual, offsets));
  }

  /**
   * Returns the range sums and then the residuals, serialized, each with a fresh encryption of zero
   * added. The fold is then empty.
   */
  public synchronized List<byte[]> finish() {
    List<byte[]> sums = new ArrayList<>();
    while (sums.size() < RANGE_SUMS + residuals) {
      try (Ciphertext sum =
          new Ciphertext(this, call(id -> Jni.finishFold(id, sums.size(), freshSamples())))) {
        sums.add(sum.toBytes());
      }
    }
    return sums;
  }

  private synchronized void fold(byte[] wire, int offset, int[] weights, double[][] slotWeights) {
    ByteBuffer bits = ByteBuffer.wrap(random.fill(new byte[RANGE_SUMS * Integer.BYTES]));
    int[] shifts = new int[RANGE_SUMS];
    for (int i = 0; i < shifts.length; i++) {
      shifts[i] = bits.getInt() & (2 * context().ringSize() - 1);
    }
    run(id -> Jni.fold(id, wire, offset, shifts, weights, slotWeights));
  }
}
