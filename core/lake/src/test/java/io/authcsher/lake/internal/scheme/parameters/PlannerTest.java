package io.authcsher.lake.internal.scheme.parameters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.Context;
import io.authcsher.he.Fold;
import io.authcsher.he.Primes;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  private static final double BOUND = 0x1p-64;

  static double bits(double chance) {
    return -Math.log(chance) / Math.log(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {14, 15, 16})
  void everyApproximateSealHasBothChancesWithinTheBound(int ringBits) {
    for (int depth = 1; depth <= Stripe.MAX_DEPTH; depth++) {
      int most = Planner.passesPerSeal(1 << ringBits, Double.POSITIVE_INFINITY, depth);
      for (int passes = 1; passes <= most; passes++) {
        SealShape seal = new SealShape(1 << ringBits, depth, passes);
        assertThat(Forgery.chance(seal)).as("forging %s", seal).isLessThan(BOUND);
        assertThat(HonestRejection.chance(seal)).as("rejecting %s", seal).isLessThan(BOUND);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {14, 15, 16})
  void noExactSealRejectsAnHonestKeeper(int ringBits) {
    int ringSize = 1 << ringBits;
    for (int ciphertexts = 4; ciphertexts <= ExactPlanner.MAX_CIPHERTEXTS; ciphertexts += 2) {
      double bound = NoiseModel.standard(ringSize).rangeBound(ciphertexts);
      assertThat(exactRejection(ringSize, ciphertexts, bound)).isLessThan(0x1p-100);
    }
    // The first release used the bound of the smallest ring on every ring.
    double unscaled = NoiseModel.standard(1 << Planner.MIN_RING_BITS).rangeBound(10);
    assertThat(exactRejection(ringSize, 10, unscaled) > BOUND)
        .isEqualTo(ringBits > Planner.MIN_RING_BITS);
  }

  /**
   * Each coefficient is a sum of small independent terms, so it has a Gaussian's tail at worst. A
   * prime has four ciphertexts or more, and the consumer adds two encryptions for each prime.
   */
  private static double exactRejection(int ringSize, int ciphertexts, double bound) {
    // The squared lengths of a key's two polynomials are within this factor of their means, except
    // with a chance below 2^-120.
    double longKey = 1.16;
    double prime = (double) Primes.STANDARD.get(Primes.STANDARD.count() - 1).modulus();
    double noise = 3.19 * 3.19 * (longKey * 4 * ringSize / 3 + 1);
    double variance = 1.5 * ciphertexts * prime * prime * (noise + 0.25);
    return 0x1p-120 + 2.0 * Fold.RANGE_SUMS * ringSize * Math.exp(-bound * bound / (2 * variance));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          14, 1, 22, 65, 65
          14, 16, 64, 75, 71
          14, 64, 50, 68, 69
          14, 128, 22, 68, 71
          15, 1, 20, 65, 68
          15, 16, 64, 75, 70
          15, 64, 47, 68, 69
          15, 128, 21, 68, 67
          16, 1, 15, 65, 65
          16, 16, 64, 75, 69
          16, 64, 39, 68, 66
          16, 128, 16, 68, 66
          """)
  void theFormulasGiveTheDocumentedFigures(
      int ringBits, int depth, int passes, int forgery, int rejection) {
    SealShape seal =
        new SealShape(
            1 << ringBits,
            depth,
            Planner.passesPerSeal(1 << ringBits, Double.POSITIVE_INFINITY, depth));

    assertThat(
            List.of(
                seal.passes(),
                (int) bits(Forgery.chance(seal)),
                (int) bits(HonestRejection.chance(seal))))
        .containsExactly(passes, forgery, rejection);
  }

  @Test
  void theFullestSealsOfTheFirstReleaseFallShort() {
    assertThat(bits(Forgery.chance(new SealShape(1 << 14, 1, 64)))).isBetween(61.0, 62.0);
    assertThat(bits(Forgery.chance(new SealShape(1 << 14, 128, 64)))).isBetween(67.0, 69.0);
    assertThat(HonestRejection.chance(new SealShape(1 << 14, 128, 64))).isGreaterThan(BOUND);
  }

  @Test
  void noToleranceIsBelowThatOfTheFirstReleaseOrAboveItsLargest() {
    for (int depth = 1; depth <= Stripe.MAX_DEPTH; depth++) {
      for (int passes = 1; passes <= Planner.MAX_PASSES; passes++) {
        SealShape seal = new SealShape(1 << 14, depth, passes);
        assertThat(seal.tolerance())
            .isBetween(0x1p-48 * seal.gain() * Math.sqrt(passes), depth == 1 ? 0x1p-25 : 0x1p-21);
      }
    }
  }

  @Test
  void aSealHoldsNoMorePassesThanItsModulusAllows() {
    Context context = Planner.contextFor(3);
    assertThat(-bits(Forgery.modulusNeeded(new SealShape(1 << 14, 128, 64))))
        .isBetween(196.0, 198.0);
    double tenPasses = -bits(Forgery.modulusNeeded(new SealShape(1 << 14, 128, 10)));
    assertThat(Planner.passesPerSeal(1 << 14, tenPasses + 0.01, 128)).isEqualTo(10);
    assertThatThrownBy(() -> Planner.passesPerSeal(context, 3, 128))
        .hasMessageContaining("64-bit soundness");
  }

  @Test
  void aRingTooNoisyForAnySealIsRefused() {
    assertThatThrownBy(() -> Planner.passesPerSeal(1 << 20, Double.POSITIVE_INFINITY, 128))
        .hasMessageContaining("64-bit soundness");
  }

  @Test
  void aRingWithTooFewRotationsToStopAForgeryIsRefused() {
    assertThat(HonestRejection.chance(new SealShape(1 << 11, 128, 1))).isLessThan(BOUND);
    assertThatThrownBy(() -> Planner.passesPerSeal(1 << 11, Double.POSITIVE_INFINITY, 128))
        .hasMessageContaining("64-bit soundness");
  }

  @Test
  void depthsStayWithinTheSecurityStandard() {
    assertThat(List.of(Planner.maxDepth(14), Planner.maxDepth(15))).containsExactly(3, 12);
    assertThatThrownBy(() -> Planner.contextFor(31)).hasMessageContaining("128-bit security");
  }
}
