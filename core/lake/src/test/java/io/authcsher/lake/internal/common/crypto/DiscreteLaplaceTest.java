package io.authcsher.lake.internal.common.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.he.Keystream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiscreteLaplaceTest {
  private static final int SAMPLES = 100_000;

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 3", "7, 2.5", "0.3, 0.07"})
  void samplesHaveTheDistribution(BigDecimal dividend, BigDecimal divisor) {
    double scale = dividend.doubleValue() / divisor.doubleValue();
    double ratio = Math.exp(-1 / scale);
    // The outermost cells take the tails, so that each expects at least fifty samples.
    int edge = (int) (scale * Math.log(SAMPLES * (1 - ratio) / (1 + ratio) / 50));
    long[] cells = new long[2 * edge + 1];
    samples(DiscreteLaplace.ofScale(dividend, divisor))
        .forEach(sample -> cells[edge + Math.max(-edge, Math.min(edge, sample.intValueExact()))]++);

    double chiSquared = 0;
    for (int value = -edge; value <= edge; value++) {
      double share = Math.pow(ratio, Math.abs(value)) / (1 + ratio);
      double expected = SAMPLES * (Math.abs(value) == edge ? share : share * (1 - ratio));
      chiSquared += Math.pow(cells[edge + value] - expected, 2) / expected;
    }
    int freedom = 2 * edge;
    assertThat(chiSquared).isLessThan(freedom + 4 * Math.sqrt(2.0 * freedom));
  }

  @Test
  void aScaleBeyondDoublesLeavesNoDigitWithoutNoise() {
    DiscreteLaplace noise = DiscreteLaplace.ofScale(new BigDecimal("1e40"), new BigDecimal("0.3"));
    List<BigInteger> samples = samples(noise).toList();
    BigInteger margin = noise.margin(0.05);

    assertThat(samples.stream().filter(sample -> sample.abs().compareTo(margin) > 0).count())
        .isBetween(4750L, 5250L);
    assertThat(samples.stream().filter(sample -> sample.testBit(0)).count())
        .isBetween(49_400L, 50_600L);
  }

  private static Stream<BigInteger> samples(DiscreteLaplace noise) {
    Keystream seeded = new Keystream(new byte[32], 0);
    return Stream.generate(() -> noise.sample(seeded)).limit(SAMPLES);
  }
}
