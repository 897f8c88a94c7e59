package io.authcsher.lake.internal.protocol.value;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Says how the numbers that a CKKS vector computes, without their noise, relate to the true
 * answers.
 *
 * @param miss the most that one differs from the true answer because a soft step stood in for a
 *     comparison
 * @param places the true answers have no more decimal places than this; null if that is not known
 * @param recorded false for a vector of format version 1, which kept neither
 */
public record Truth(double miss, @Nullable Integer places, boolean recorded) {
  // A miss this large says nothing, and products of two such stay finite.
  private static final double MAX_MISS = 1e150;
  private static final int MAX_PLACES = 1000;
  // A plain number with more places than this is unlikely to be meant as a decimal.
  private static final int MAX_PLAIN_PLACES = 9;

  public static final Truth UNRECORDED = new Truth(0, null, false);

  public Truth {
    if (miss < 0) {
      throw new IllegalArgumentException("a miss cannot be negative");
    }
    miss = miss <= MAX_MISS ? miss : MAX_MISS;
    places = places != null && Math.abs((long) places) <= MAX_PLACES ? places : null;
  }

  public static Truth of(double miss, @Nullable Integer places) {
    return new Truth(miss, places, true);
  }

  /** Describes public numbers, each of which stands for the shortest decimal that prints it. */
  public static Truth ofPlain(double... numbers) {
    int places = 0;
    for (double number : numbers) {
      if (Double.isFinite(number) && number != Math.rint(number)) {
        places = Math.max(places, BigDecimal.valueOf(number).stripTrailingZeros().scale());
      }
      if (places > MAX_PLAIN_PLACES) {
        return of(0, null);
      }
    }
    return of(0, places);
  }

  /** Returns true if only one true answer can lie that near to a computed number. */
  public boolean isSettledWithin(double error) {
    return places != null && error + miss < 0.499_999 * Math.pow(10, -places);
  }

  Truth plus(Truth other) {
    return new Truth(
        miss + other.miss,
        places == null || other.places == null ? null : Math.max(places, other.places),
        recorded && other.recorded);
  }

  /** Describes a product, given the largest size of each factor's computed numbers. */
  Truth times(double magnitude, Truth other, double otherMagnitude) {
    return new Truth(
        magnitude * other.miss + miss * otherMagnitude + miss * other.miss,
        places == null || other.places == null ? null : places + other.places,
        recorded && other.recorded);
  }

  Truth summed(long records) {
    return new Truth((double) records * miss, places, recorded);
  }
}
