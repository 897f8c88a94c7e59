package io.authcsher.lake.internal.consumer.arrange;

/**
 * Says what is known of a clear expression's values before they are read. Each is an integer in the
 * unit 10^-decimals * 2^-binaryPlaces.
 *
 * @param magnitude the most that such an integer can be in size
 * @param floating true if the values come as doubles
 */
public record ClearInput(double magnitude, int decimals, int binaryPlaces, boolean floating) {
  static final int FRACTION_BITS = 52;

  public static final ClearInput FLAG = new ClearInput(1, 0, 0, false);

  /** Takes the size of the largest value, to the nearest double. */
  public static ClearInput ofDecimals(double largest, int decimals) {
    return new ClearInput(
        Math.ceil(largest * Math.pow(10, decimals) * (1 + 0x1p-40)), decimals, 0, false);
  }

  /** Takes the sizes of the largest value and of the smallest that is not zero. */
  public static ClearInput ofFloats(double largest, double smallest) {
    int places = largest == 0 ? 0 : Math.max(0, FRACTION_BITS - Math.getExponent(smallest));
    // A float that is only compared may be of any size.
    return new ClearInput(Math.min(Math.scalb(largest, places), Double.MAX_VALUE), 0, places, true);
  }
}
