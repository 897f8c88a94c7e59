package io.authcsher.pool.internal.record;

import io.authcsher.he.Bfv;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.pool.PoolLayout;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Encodes templates as polynomials. A record is its bits and then a 1. The first coefficient of its
 * product with a query is their Hamming distance, plus an offset.
 */
public record TemplateCode(int bits) {
  public static TemplateCode of(PoolLayout layout) {
    if (layout.templateBits() == 0) {
      throw new InvalidInputException(
          "This pool holds numbers, and no templates. Contribute numbers to it, and ask for sums.");
    }
    return new TemplateCode(layout.templateBits());
  }

  public Bfv record(byte[] template) {
    int[] coefficients = Arrays.copyOf(bitsOf(template), bits + 1);
    coefficients[bits] = 1;
    return Bfv.plain(coefficients, Bfv.PRODUCT_BITS);
  }

  /** The distance of x from y is the weight of y, plus the sum of x (1 - 2y). */
  public Bfv query(byte[] template, int offset) {
    int[] ones = bitsOf(template);
    int[] reversed = new int[Bfv.SIZE];
    reversed[0] = 1 - 2 * ones[0];
    for (int i = 1; i < bits; i++) {
      reversed[Bfv.SIZE - i] = 2 * ones[i] - 1; // A term changes sign as it wraps round.
    }
    reversed[Bfv.SIZE - bits] = -(Arrays.stream(ones).sum() + offset);
    return Bfv.plain(reversed, Bfv.PRODUCT_BITS);
  }

  private int[] bitsOf(byte[] template) {
    if (Byte.SIZE * (long) template.length != bits) {
      throw new InvalidInputException(
          "A template has %s bits, and this pool's have %s. Give one of that length."
              .formatted(Byte.SIZE * (long) template.length, bits));
    }
    return IntStream.range(0, bits)
        .map(i -> (template[i / Byte.SIZE] >> (i % Byte.SIZE)) & 1)
        .toArray();
  }
}
