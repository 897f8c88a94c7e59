package io.authcsher.lake;

import java.math.BigInteger;
import java.util.Arrays;

/** A CKKS encoder in fixed point of 160 bits, against which the product's rounding is measured. */
public final class ExactEncoding {
  private static final int BITS = 160;
  private static final BigInteger ONE = BigInteger.ONE.shiftLeft(BITS);

  private record Complex(BigInteger real, BigInteger imaginary) {
    Complex plus(Complex other, int sign) {
      BigInteger factor = BigInteger.valueOf(sign);
      return new Complex(
          real.add(other.real.multiply(factor)), imaginary.add(other.imaginary.multiply(factor)));
    }

    Complex times(Complex other) {
      return new Complex(
          real.multiply(other.real).subtract(imaginary.multiply(other.imaginary)).shiftRight(BITS),
          real.multiply(other.imaginary).add(imaginary.multiply(other.real)).shiftRight(BITS));
    }

    /** Halves the angle of a number on the upper half of the unit circle. */
    Complex root() {
      return new Complex(
          ONE.add(real).shiftLeft(BITS - 1).sqrt(), ONE.subtract(real).shiftLeft(BITS - 1).sqrt());
    }
  }

  private ExactEncoding() {}

  /** Returns the coefficients of the polynomial that has those whole numbers in its slots. */
  public static BigInteger[] of(double[] slots, int scaleBits) {
    int order = 4 * slots.length;
    Complex[] spread = new Complex[order];
    Arrays.fill(spread, new Complex(BigInteger.ZERO, BigInteger.ZERO));
    int power = 1;
    for (double slot : slots) {
      spread[power] = new Complex(BigInteger.valueOf((long) slot).shiftLeft(BITS), BigInteger.ZERO);
      power = power * 5 % order;
    }
    Complex root = new Complex(ONE.negate(), BigInteger.ZERO);
    for (int reached = 2; reached < order; reached *= 2) {
      root = root.root();
    }
    int shift = BITS + Integer.numberOfTrailingZeros(slots.length) - scaleBits;
    return Arrays.stream(transform(spread, 0, 1, root), 0, order / 2)
        .map(sum -> sum.real().shiftRight(shift))
        .toArray(BigInteger[]::new);
  }

  private static Complex[] transform(Complex[] terms, int first, int stride, Complex root) {
    if (stride == terms.length) {
      return new Complex[] {terms[first]};
    }
    Complex square = root.times(root);
    Complex[] even = transform(terms, first, 2 * stride, square);
    Complex[] odd = transform(terms, first + stride, 2 * stride, square);
    Complex[] all = new Complex[2 * even.length];
    Complex twiddle = new Complex(ONE, BigInteger.ZERO);
    for (int i = 0; i < even.length; i++) {
      Complex turned = odd[i].times(twiddle);
      all[i] = even[i].plus(turned, 1);
      all[even.length + i] = even[i].plus(turned, -1);
      twiddle = twiddle.times(root);
    }
    return all;
  }
}
