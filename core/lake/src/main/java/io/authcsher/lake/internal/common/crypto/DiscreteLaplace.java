package io.authcsher.lake.internal.common.crypto;

import io.authcsher.he.Keystream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Integers z whose probability is proportional to exp(-|z| / scale). The sampler is that of
 * Canonne, Kamath and Steinke. It is exact, since it rounds nothing.
 *
 * @param numerator with the denominator, the scale
 */
public record DiscreteLaplace(BigInteger numerator, BigInteger denominator) {
  public DiscreteLaplace {
    if (numerator.signum() <= 0 || denominator.signum() <= 0) {
      throw new IllegalArgumentException("a scale is positive");
    }
  }

  public static DiscreteLaplace ofScale(BigDecimal dividend, BigDecimal divisor) {
    int places = Math.max(dividend.scale(), divisor.scale());
    return new DiscreteLaplace(
        dividend.setScale(places).unscaledValue(), divisor.setScale(places).unscaledValue());
  }

  public BigInteger sample(Keystream random) {
    while (true) {
      BigInteger fraction = below(numerator, random);
      if (!decays(fraction, numerator, random)) {
        continue;
      }
      BigInteger whole = BigInteger.ZERO;
      while (decays(BigInteger.ONE, BigInteger.ONE, random)) {
        whole = whole.add(BigInteger.ONE);
      }
      BigInteger size = whole.multiply(numerator).add(fraction).divide(denominator);
      boolean negative = below(BigInteger.TWO, random).signum() == 0;
      // Zero would otherwise come up under both signs.
      if (!negative || size.signum() != 0) {
        return negative ? size.negate() : size;
      }
    }
  }

  /** Returns a size that a sample exceeds with at most that chance. */
  public BigInteger margin(double chance) {
    return new BigDecimal(numerator)
        .multiply(BigDecimal.valueOf(-Math.log(chance)))
        .divide(new BigDecimal(denominator), 0, RoundingMode.CEILING)
        .toBigInteger();
  }

  public boolean isWiderThan(DiscreteLaplace other) {
    return numerator.multiply(other.denominator).compareTo(other.numerator.multiply(denominator))
        > 0;
  }

  /** Returns true with the chance exp(-a / b), for a quotient of at most 1. */
  private static boolean decays(BigInteger a, BigInteger b, Keystream random) {
    long term = 1;
    while (below(b.multiply(BigInteger.valueOf(term)), random).compareTo(a) < 0) {
      term++;
    }
    return term % 2 == 1;
  }

  private static BigInteger below(BigInteger limit, Keystream random) {
    int bits = limit.bitLength();
    byte[] bytes = new byte[(bits + Byte.SIZE - 1) / Byte.SIZE];
    BigInteger draw;
    do {
      draw = new BigInteger(1, random.fill(bytes)).shiftRight(bytes.length * Byte.SIZE - bits);
    } while (draw.compareTo(limit) >= 0);
    return draw;
  }
}
