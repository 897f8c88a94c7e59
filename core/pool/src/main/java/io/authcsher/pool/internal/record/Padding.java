package io.authcsher.pool.internal.record;

import io.authcsher.he.Bfv;
import io.authcsher.he.BfvSecret;
import io.authcsher.he.Excerpt;
import java.nio.ByteBuffer;

/**
 * Describes the zeros at the end of every record. Under any other key they are uniform, so a
 * foreign record passes a check of that many bits with a chance of two to the minus as many.
 */
public record Padding(int bits) {
  public static final int FIRST = Bfv.SIZE - 64;

  /** Returns a padding that is long enough for the bound to hold over that many checks together. */
  public static Padding forChecks(int boundBits, int checks) {
    return new Padding(boundBits + bitLength(Math.max(checks, 1) - 1));
  }

  public static int bitLength(int number) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(number);
  }

  public Excerpt of(Bfv record) {
    return record.excerpt(FIRST, coefficients());
  }

  public Excerpt read(ByteBuffer in) {
    return Excerpt.read(in, FIRST, coefficients());
  }

  public boolean isZero(Excerpt padding, BfvSecret secret) {
    int seen = 0;
    for (int i = 0; i < coefficients(); i++) {
      seen |=
          secret.decrypt(
              padding.sample(i), Math.min(Bfv.PRODUCT_BITS, bits - i * Bfv.PRODUCT_BITS));
    }
    return seen == 0;
  }

  private int coefficients() {
    return (bits + Bfv.PRODUCT_BITS - 1) / Bfv.PRODUCT_BITS;
  }
}
