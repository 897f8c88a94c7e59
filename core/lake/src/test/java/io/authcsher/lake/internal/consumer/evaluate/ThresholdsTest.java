package io.authcsher.lake.internal.consumer.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.query.lower.Bound;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class ThresholdsTest {
  private static final Encoding FINE =
      new Encoding(30, BigInteger.TEN.pow(50).negate(), BigInteger.TEN.pow(50), false);

  @Test
  void aThresholdIsTheFirstStoredNumberThatReadsBackAsFailing() {
    // At 2^53 and 2^24 the point halfway between two floats is itself stored, and rounds to even.
    for (double bound :
        List.of(
            0.0,
            0.1,
            -0.1,
            0.3,
            1.0,
            -1.0,
            0x1p53,
            0x1p53 + 2,
            0x1p24,
            0x1p24 + 2,
            (double) 0.1f,
            1e-40)) {
      for (Bound.Rounding rounding : List.of(Bound.Rounding.TO_FLOAT, Bound.Rounding.TO_DOUBLE)) {
        for (boolean orEqual : List.of(false, true)) {
          BigInteger first =
              Thresholds.stored(BigDecimal.valueOf(bound), Bound.input(0, orEqual, rounding), FINE)
                  .add(FINE.origin());
          Predicate<BigInteger> passes =
              stored -> {
                BigDecimal number = FINE.inUnits(stored);
                double read =
                    rounding == Bound.Rounding.TO_FLOAT
                        ? number.floatValue()
                        : number.doubleValue();
                return orEqual ? read <= bound : read < bound;
              };

          assertThat(passes)
              .as("%s %s %s", bound, rounding, orEqual)
              .accepts(first.subtract(BigInteger.ONE))
              .rejects(first);
        }
      }
    }
  }

  @Test
  void aBoundBeyondTheRangeTakesAllOrNothing() {
    for (Bound.Rounding rounding : Bound.Rounding.values()) {
      Bound bound = Bound.input(0, true, rounding);
      BigDecimal huge = BigDecimal.valueOf(Double.MAX_VALUE);

      assertThat(Thresholds.stored(huge, bound, FINE))
          .isEqualTo(BigInteger.ONE.shiftLeft(FINE.width()));
      assertThat(Thresholds.stored(huge.negate(), bound, FINE)).isZero();
    }
  }
}
