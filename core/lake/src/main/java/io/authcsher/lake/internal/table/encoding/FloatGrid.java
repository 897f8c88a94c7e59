package io.authcsher.lake.internal.table.encoding;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The numbers with so many decimal places, as approximations of doubles. */
final class FloatGrid {
  private static final int EXACT_POWERS_OF_TEN = 22;
  private static final double EXACT_INTEGERS = 0x1p53;
  private static final double LONG_LIMIT = 0x1p63;

  // Below a power of two, the doubles are twice as close together as its ulp says.
  private static final double STEPS_PER_ULP = 2.1;

  private final int places;
  private final double powerOfTen;
  private final double coarseUlp;

  FloatGrid(int places) {
    this.places = places;
    this.powerOfTen =
        places >= 0 && places <= EXACT_POWERS_OF_TEN
            ? BigInteger.TEN.pow(places).doubleValue()
            : Double.NaN;
    this.coarseUlp = STEPS_PER_ULP * Math.pow(10, -places);
  }

  int places() {
    return places;
  }

  /** Returns true if the nearest number reads back as the value. It may miss a few that do. */
  boolean surelyHolds(double value) {
    double whole = Math.rint(value * powerOfTen);
    return value == 0
        || Math.ulp(value) > coarseUlp
        || (Math.abs(whole) < EXACT_INTEGERS && whole / powerOfTen == value);
  }

  /** Returns true if {@link #nearestLong} is right for the value. */
  boolean fitsLong(double value) {
    return Math.abs(value * powerOfTen) < LONG_LIMIT;
  }

  long nearestLong(double value) {
    double product = value * powerOfTen;
    double whole = Math.rint(product);
    return (long) whole + Math.round(product - whole + Math.fma(value, powerOfTen, -product));
  }

  /** Returns the integer nearest to the value's exact product with the power of ten. */
  BigInteger nearest(double value) {
    return new BigDecimal(value).setScale(places, RoundingMode.HALF_EVEN).unscaledValue();
  }
}
