package io.authcsher.pool.internal.gates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.he.Bfv;
import io.authcsher.he.BfvSecret;
import io.authcsher.he.Excerpt;
import io.authcsher.he.GateKey;
import io.authcsher.he.GateSecret;
import io.authcsher.he.Keystream;
import io.authcsher.he.Sample;
import io.authcsher.pool.internal.record.Padding;
import java.math.BigInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("heavy")
class ZeroTestTest {
  static final byte[] SEED = new byte[32];
  static final Keystream KEYS = new Keystream(SEED, 0);
  static final BfvSecret OURS = new BfvSecret(KEYS);
  static final BfvSecret THEIRS = new BfvSecret(KEYS);
  static final GateSecret SECRET = new GateSecret(KEYS);
  static final Gates GATES = new Gates(new GateKey(SECRET.newKey(OURS, KEYS)));

  @AfterAll
  static void close() {
    GATES.close();
  }

  static Bfv zerosUnder(BfvSecret secret, int trial) {
    return secret.publicKey(new Keystream(SEED, (trial + 1L) << 40));
  }

  static void assertRate(int bits, int trials, IntPredicate accepted) {
    long count = IntStream.range(0, trials).parallel().filter(accepted).count();
    double expected = Math.scalb((double) trials, -bits);

    assertThat((double) count).isCloseTo(expected, within(3 * Math.sqrt(expected)));
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 8})
  void requestersAcceptForeignPaddingsAtTheStatedRate(int bits) {
    Padding padding = new Padding(bits);

    assertRate(
        bits, 400 << bits, trial -> padding.isZero(padding.of(zerosUnder(THEIRS, trial)), OURS));
  }

  @Test
  void gatesAcceptForeignPaddingsAtTheStatedRate() {
    assertGatesAccept(4, 640);
  }

  @ParameterizedTest
  @CsvSource({"4, 1600", "8, 12800"})
  @Tag("slow")
  void gatesKeepThatRateOverManyTrials(int bits, int trials) {
    assertGatesAccept(bits, trials);
  }

  static void assertGatesAccept(int bits, int trials) {
    ZeroTest test = new ZeroTest(GATES, new Padding(bits));

    assertRate(
        bits, trials, trial -> SECRET.decrypt(test.passes(zerosUnder(THEIRS, trial)), 2) == 1);
  }

  @Test
  void windowsReachEveryLengthOfPadding() {
    for (int bits = 1; bits <= 84; bits++) {
      ZeroTest test = new ZeroTest(GATES, new Padding(bits));

      assertThat(BigInteger.valueOf(test.width).pow(test.windows).shiftLeft(bits))
          .isLessThanOrEqualTo(BigInteger.valueOf(GateKey.STEPS).pow(test.windows));
      assertThat(test.width).isBetween(300, GateKey.STEPS / 2);
    }
    assertThat(Padding.forChecks(40, 100).bits()).isEqualTo(47);
    assertThat(Padding.forChecks(40, 129).bits()).isEqualTo(48);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 8, 13, 47, 84})
  void everyCoefficientOfThePaddingCounts(int bits) {
    ZeroTest test = new ZeroTest(GATES, new Padding(bits));
    assertThat(SECRET.decrypt(test.passes(zerosUnder(OURS, 0)), 2)).isOne();

    for (int window = 0; window < test.windows; window += 1 + test.windows / 8) {
      int[] values = new int[Bfv.SIZE];
      values[Padding.FIRST + test.windows - 1 - window] = test.width > 512 ? 2 : 1 + window % 3;
      assertThat(SECRET.decrypt(test.passes(Bfv.plain(values, 2).add(zerosUnder(OURS, window))), 2))
          .isZero();
    }
  }

  @Test
  void aRequesterChecksEveryCoefficientToo() {
    Padding padding = new Padding(84);
    assertThat(padding.isZero(padding.of(zerosUnder(OURS, 0)), OURS)).isTrue();

    for (int at = 0; at * Bfv.PRODUCT_BITS < padding.bits(); at++) {
      int[] values = new int[Bfv.SIZE];
      values[Padding.FIRST + at] = 1;
      assertThat(padding.isZero(padding.of(Bfv.plain(values, 2).add(zerosUnder(OURS, at))), OURS))
          .isFalse();
    }
  }

  @Test
  void onlyAfterJfkDoesAndWithZeroClearAForeignBit() {
    Excerpt foreign = zerosUnder(THEIRS, 0).excerpt(0, 60);
    Sample zero = GATES.and(Gates.FALSE, GATES.isNegative(Gates.QUARTER, foreign.sample(0)));
    Sample eighthsOfZero = zero.times(-1).plus(3 * Gates.EIGHTH);

    assertThat(
            IntStream.range(0, 60)
                .map(
                    i ->
                        SECRET.decrypt(
                            GATES.and(zero, GATES.isNegative(Gates.QUARTER, foreign.sample(i))),
                            2)))
        .containsOnly(0);
    assertThat(
            IntStream.range(0, 60)
                .map(
                    i ->
                        SECRET.decrypt(
                            GATES.isNegative(
                                Gates.QUARTER, eighthsOfZero, foreign.sample(i).times(-1)),
                            2)))
        .containsOnly(0, 1);
  }

  /** These are the counts in the docs. */
  @ParameterizedTest
  @CsvSource({"16, 23", "32, 33", "47, 41", "64, 54"})
  void aMatchTakesFewGatesForEachRecord(int bits, int gates) {
    Circuit match = new AnyMatch(GATES, new ZeroTest(GATES, new Padding(bits)), 1024);
    long before = GATES.count();

    match.add(match.none(), match.of(zerosUnder(OURS, 0), zerosUnder(OURS, 1)));

    assertThat(GATES.count() - before).isEqualTo(gates);
  }
}
