package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DigitId;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The bits of a digit's rest, which the keeper sends in one ciphertext each. They come in couples
 * from the most significant down: the higher bit, the lower bit, and their product.
 *
 * @param minus if present, the bits are those of the difference of the two rests modulo 2^width,
 *     and the borrow comes before them
 * @param width an even number of bits that holds the digit in every file
 */
public record DigitBits(DigitId digit, @Nullable DigitId minus, int width) {
  public static final int CIPHERTEXTS_PER_COUPLE = 3;

  static final Codec<DigitBits> CODEC =
      Codec.object(
          (bits, out) ->
              out.put("id", DigitId.CODEC, bits.digit)
                  .optional("minus", DigitId.CODEC, bits.minus)
                  .put("width", INT, bits.width),
          in ->
              new DigitBits(
                  in.get("id", DigitId.CODEC),
                  in.optional("minus", DigitId.CODEC),
                  in.get("width", INT)));

  public DigitBits {
    if (width < 2 || width > Encoding.DIGIT_BITS || width % 2 != 0 || digit.equals(minus)) {
      throw new IllegalArgumentException("no such bits");
    }
  }

  /** Returns the one or two digits that the bits are made from. */
  public List<DigitId> digits() {
    return minus == null ? List.of(digit) : List.of(digit, minus);
  }

  public DigitBits renumbered(IntUnaryOperator columns) {
    return new DigitBits(
        digit.renumbered(columns), minus == null ? null : minus.renumbered(columns), width);
  }

  public int couples() {
    return width / 2;
  }

  /** Returns the number of bits below a couple. */
  public int shift(int couple) {
    return width - 2 * (couple + 1);
  }

  /** Returns the position of the first couple's first ciphertext. */
  public int first() {
    return minus == null ? 0 : 1;
  }

  public int ciphertexts() {
    return first() + CIPHERTEXTS_PER_COUPLE * couples();
  }

  /** An odd number of ciphertexts is followed by one of zeros, which is never used. */
  public int pairs() {
    return (ciphertexts() + 1) / 2;
  }

  /** Returns the bits of a number whose product a ciphertext holds, or none for the unused one. */
  public long wantedBy(int ciphertext) {
    if (ciphertext < first() || ciphertext >= ciphertexts()) {
      // The borrow is the sign of the difference.
      return ciphertext == 0 ? Long.MIN_VALUE : 0;
    }
    long couple =
        switch ((ciphertext - first()) % CIPHERTEXTS_PER_COUPLE) {
          case 0 -> 0b10;
          case 1 -> 0b01;
          default -> 0b11;
        };
    return couple << shift((ciphertext - first()) / CIPHERTEXTS_PER_COUPLE);
  }

  /** Returns the product of those bits of a slot's rest, or of its difference of rests. */
  public static long valueOf(long wanted, long number) {
    long missing = wanted & ~number;
    return 1 - ((missing | -missing) >>> (Long.SIZE - 1));
  }
}
