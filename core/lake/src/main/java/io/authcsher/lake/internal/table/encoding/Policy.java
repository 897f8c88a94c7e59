package io.authcsher.lake.internal.table.encoding;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.IntStream;

/**
 * Holds what the user fixed about a protected column's encoding. Whatever is not fixed follows the
 * data.
 *
 * @param rounds true if floats are rounded to the encoding's scale
 */
public record Policy(Bounds bounds, boolean rounds, boolean refusesNulls) {
  public static final Policy INFERRED = new Policy(Bounds.INFERRED, false, false);

  public static final Codec<Policy> CODEC =
      Codec.object(
          (policy, out) ->
              out.put("bounds", Bounds.CODEC, policy.bounds)
                  .put("rounds", BOOLEAN, policy.rounds)
                  .put("refusesNulls", BOOLEAN, policy.refusesNulls),
          in ->
              new Policy(
                  in.get("bounds", Bounds.CODEC),
                  in.get("rounds", BOOLEAN),
                  in.get("refusesNulls", BOOLEAN)));

  public enum Bounds {
    /** The bounds are signed and a whole number of bytes, so they show little of the values. */
    INFERRED,
    /** The bounds are the least and the greatest value. */
    TIGHT,
    /** A value outside the bounds is refused. */
    DECLARED;

    private static final Codec<Bounds> CODEC =
        Codecs.spelled(
            Bounds.class,
            bounds ->
                switch (bounds) {
                  case INFERRED -> "inferred";
                  case TIGHT -> "tight";
                  case DECLARED -> "declared";
                });
  }

  public Policy {
    requireNonNull(bounds);
  }

  /** Tight bounds publish two values, so an owner cannot choose them for another producer. */
  public Policy forOthers() {
    return bounds == Bounds.TIGHT ? new Policy(Bounds.INFERRED, rounds, refusesNulls) : this;
  }

  /** Returns true if the bounds end at a power of two, and so are not a record's own values. */
  public static boolean hasRoundBounds(ValueType type, Encoding stored) {
    int exponent = Math.getExponent(stored.range().max().doubleValue());
    return !type.isNumeric()
        || IntStream.rangeClosed(exponent - 1, exponent + 1)
            .anyMatch(power -> endsAt(NumberRange.powerOfTwo(power), type, stored));
  }

  /**
   * A commit of version 1 does not say what was declared. Its inferred bounds ended at a power of
   * two and its floats filled 64 bits, so anything else was the user's choice.
   */
  public static Policy ofVersion1(ValueType type, Encoding stored) {
    if (!type.isNumeric()) {
      return INFERRED;
    }
    NumberRange range = stored.range();
    return new Policy(
        hasRoundBounds(type, stored) ? Bounds.INFERRED : Bounds.DECLARED,
        type.isFloatingPoint() && stored.scale() != range.finestScale(Fit.LEAST_FLOAT_BITS),
        false);
  }

  private static boolean endsAt(BigDecimal limit, ValueType type, Encoding stored) {
    BigDecimal step = type.isFloatingPoint() ? BigDecimal.ZERO : stored.inUnits(BigInteger.ONE);
    BigDecimal low = stored.min().signum() == 0 ? BigDecimal.ZERO : limit.negate();
    NumberRange inferred = new NumberRange(low, limit.subtract(step).max(low));
    return stored.range().equals(inferred.within(type).outwardTo(stored.scale()));
  }
}
