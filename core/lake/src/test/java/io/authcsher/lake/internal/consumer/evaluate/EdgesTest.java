package io.authcsher.lake.internal.consumer.evaluate;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.lake.internal.consumer.retrieve.Masks;
import io.authcsher.lake.internal.scheme.shares.Sharing;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The comparison's formula on plain numbers, for every value, pad and flip of small digits. */
class EdgesTest {
  private static final IntegerScheme PRIME = Primes.STANDARD.get(0);
  private static final int WIDTH = 4;

  /** One digit of one record. */
  private record Digit(long value, long mask, int bits) {
    static List<Digit> all(int bits) {
      List<Digit> all = new ArrayList<>();
      for (long value = 0; value < 1 << bits; value++) {
        for (long pad = 0; pad < 1 << bits; pad++) {
          all.add(new Digit(value, pad, bits));
          all.add(new Digit(value, pad | Long.MIN_VALUE, bits));
        }
      }
      return all;
    }

    Masks masks() {
      return new Masks(new long[] {mask}, new byte[] {(byte) bits});
    }

    long rest() {
      return Sharing.rest(Sharing.share(value, mask, bits), bits);
    }

    /** The keeper sends its part of the carry times the range. */
    long sentCarry() {
      return Sharing.carry(Sharing.share(value, mask, bits), bits) << bits;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4})
  void aDigitMeetsEveryThresholdWhetherOrNotItsPadWraps(int bits) {
    for (Digit x : Digit.all(bits)) {
      for (long threshold = 0; threshold <= 1 << bits; threshold++) {
        assertThat(below(List.of(x), threshold, 0)).isEqualTo(x.value() < threshold ? 1 : 0);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 3", "1, 3", "3, 2"})
  void aDifferenceMeetsEveryThresholdThatKeepsItInRange(int firstBits, int secondBits) {
    long range = 1L << Math.max(firstBits, secondBits);
    for (Digit x : Digit.all(firstBits)) {
      for (Digit y : Digit.all(secondBits)) {
        List<Digit> both = List.of(x, y);
        long difference = x.value() - y.value();
        for (long threshold = difference - range + 1;
            threshold <= difference + range;
            threshold++) {
          long below = below(both, threshold, (int) narrowerCarry(both));
          if (below != (difference < threshold ? 1 : 0)) {
            throw new AssertionError("%s - %s < %s gave %s".formatted(x, y, threshold, below));
          }
        }
      }
    }
  }

  private static long below(List<Digit> digits, long threshold, int assumedCarry) {
    Edges edges = edgesOf(digits, threshold, assumedCarry);
    long rests = digits.get(0).rest() - (digits.size() == 2 ? digits.get(1).rest() : 0);
    long less = 0;
    for (int shift = 0; shift < WIDTH; shift += 2) {
      int couple = (int) (rests >> shift) & 3;
      int inCase = edges.casesAt(shift)[0];
      less = Edges.outcome(inCase, couple, false) + Edges.outcome(inCase, couple, true) * less;
    }
    long sum = less + edges.correction(0) + (rests < 0 ? 1 : 0);
    for (int side = 0; side < digits.size(); side++) {
      sum += PRIME.times(edges.carryWeight(side, 0, PRIME), digits.get(side).sentCarry());
    }
    return Math.floorMod(sum, PRIME.modulus());
  }

  private static long narrowerCarry(List<Digit> digits) {
    Edges edges = edgesOf(digits, 0, 0);
    long sum = edges.narrowerFlip(0);
    for (int side = 0; side < digits.size(); side++) {
      sum += PRIME.times(edges.narrowerWeight(side, 0, PRIME), digits.get(side).sentCarry());
    }
    return Math.floorMod(sum, PRIME.modulus());
  }

  private static Edges edgesOf(List<Digit> digits, long threshold, int assumedCarry) {
    return new Edges(
        digits.stream().map(Digit::masks).toList(), new long[] {threshold}, assumedCarry);
  }
}
