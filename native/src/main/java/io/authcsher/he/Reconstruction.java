package io.authcsher.he;

/** Turns pairs of encrypted shares into a row, or a sum of rows, under CKKS. */
public final class Reconstruction extends Loop {
  /** The result has this many limbs fewer than the wire ciphertexts. */
  public static final int LIMBS_USED = 2;

  public Reconstruction(PublicKey key, int limbs, Engine engine) {
    super(key, key.call(id -> Jni.newReconstruction(id, engine.code, limbs)));
  }

  /**
   * Adds {@code weight * (|sign| * rest + sign * carry) + offset} to each slot. A sign between -1
   * and 1 scales its slot down, and 0 drops it. It is fastest when all are 1 or -1.
   *
   * @param pair the wire ciphertexts of the rests and of the carries
   */
  public void add(byte[] pair, double[] signs, double weight, double[] offsets) {
    run(id -> Jni.reconstruct(id, pair, signs, weight, offsets));
  }

  /** Returns the sum with a fresh encryption of zero added. The next row starts a new sum. */
  public synchronized Ciphertext finish() {
    return new Ciphertext(this, call(id -> Jni.finishReconstruction(id, freshSamples())));
  }
}
