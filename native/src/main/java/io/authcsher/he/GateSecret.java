package io.authcsher.he;

import java.nio.ByteBuffer;

/** Holds the secret that gates' outputs are under. */
public final class GateSecret {
  private static final int GADGET_BITS = 7;

  private final long[] ring;

  /** The same stream gives the same secret. */
  public GateSecret(Keystream source) {
    this.ring = Residues.ternary(source, GateKey.RING);
  }

  /** Returns the value modulo two to that many bits. */
  public int decrypt(Sample sample, int bits) {
    return sample.decrypt(ring, bits);
  }

  /**
   * Returns the bytes of a {@link GateKey} that also takes samples under that BFV secret. Every row
   * has a random half of its own, unlike in OpenFHE 1.4.2, and all of those come from a public
   * seed.
   */
  public byte[] newKey(BfvSecret source, Keystream random) {
    byte[] seed = random.fill(new byte[GateKey.SEED_BYTES]);
    Keystream randomHalves = new Keystream(seed, 0);
    long[] shortSecret = Residues.ternary(random, GateKey.SHORT_SECRET);
    ByteBuffer out = ByteBuffer.allocate(GateKey.BYTES).put(seed);
    for (long coefficient : shortSecret) {
      // The first row encrypts 1 if the coefficient is 1, and the second if it is -1. Neither needs
      // a branch.
      writeGadget(coefficient * (coefficient + 1) / 2, randomHalves, random, out);
      writeGadget(coefficient * (coefficient - 1) / 2, randomHalves, random, out);
    }
    SwitchTable.writeBodies(ring, shortSecret, randomHalves, random, out);
    SwitchTable.writeBodies(source.coefficients, shortSecret, randomHalves, random, out);
    return out.array();
  }

  private void writeGadget(long bit, Keystream randomHalves, Keystream random, ByteBuffer out) {
    // The products stay far below the BFV prime, so it gives them exactly.
    long[] bodies = Residues.noisyProducts(ring, GateKey.nextGadgetHalves(randomHalves), random);
    for (int row = 0; row < GateKey.GADGET_ROWS; row++) {
      long weight = bit << (GADGET_BITS * (row / 2 + 1));
      for (int i = 0; i < GateKey.RING; i++) {
        long message = row % 2 == 0 ? -ring[i] : (i == 0 ? 1 : 0);
        out.putInt(
            GateKey.centred(Residues.centred(bodies[row * GateKey.RING + i]) + weight * message));
      }
    }
  }
}
