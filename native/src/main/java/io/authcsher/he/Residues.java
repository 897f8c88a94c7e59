package io.authcsher.he;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Computes on polynomials modulo the BFV prime, and draws small ones. No branch depends on a
 * coefficient.
 */
final class Residues {
  static final long MODULUS = 1125899906826241L;

  private static final int SAMPLE_BLOCK = 32;

  static {
    NativeLibrary.load();
  }

  private Residues() {}

  static long[] ternary(Keystream random, int count) {
    return Arrays.copyOf(Jni.sampleTernary(random.fill(new byte[2 * inBlocks(count)])), count);
  }

  static long[] noise(Keystream random, int count) {
    return Jni.sampleNoise(random.fill(new byte[Long.BYTES * inBlocks(count)]));
  }

  /** Draws residues that are exactly uniform, since a draw past the modulus is dropped. */
  static long[] uniform(Keystream random, int count, long modulus) {
    int spareBits = Long.numberOfLeadingZeros(modulus);
    long[] residues = new long[count];
    for (int kept = 0; kept < count; ) {
      ByteBuffer draws = ByteBuffer.wrap(random.fill(new byte[Long.BYTES * (count - kept)]));
      while (draws.hasRemaining()) {
        long draw = draws.getLong() >>> spareBits;
        if (draw < modulus) {
          residues[kept++] = draw;
        }
      }
    }
    return residues;
  }

  /** Returns the residue of a number between minus the modulus and twice the modulus. */
  static long of(long number) {
    long lowered = number - MODULUS;
    lowered += (lowered >> 63) & MODULUS;
    return lowered + ((lowered >> 63) & MODULUS);
  }

  static long centred(long residue) {
    return residue - (((MODULUS / 2 - residue) >> 63) & MODULUS);
  }

  /** Returns each polynomial in the array times the factor, with fresh noise. */
  static long[] noisyProducts(long[] factor, long[] polynomials, Keystream random) {
    long[] products = Jni.multiplyEach(factor, polynomials);
    long[] noise = noise(random, products.length);
    Arrays.setAll(products, i -> of(products[i] + noise[i]));
    return products;
  }

  static long[] unpack(byte[] bytes, int count) {
    return Jni.unpackResidues(bytes, count);
  }

  private static int inBlocks(int count) {
    return (count + SAMPLE_BLOCK - 1) / SAMPLE_BLOCK * SAMPLE_BLOCK;
  }
}
