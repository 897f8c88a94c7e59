package io.authcsher.spark.generated;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Seeded choices. A list gives each of its items once before any repeats, so few draws cover it.
 */
final class Dice {
  private final Random random;
  private final Map<List<?>, List<Integer>> undealt = new HashMap<>();

  Dice(long seed) {
    this.random = new Random(seed);
  }

  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only read.
  final <T> T any(T... choices) {
    return among(List.of(choices));
  }

  <T> T among(List<T> choices) {
    List<Integer> left = undealt.computeIfAbsent(choices, absent -> new ArrayList<>());
    if (left.isEmpty()) {
      IntStream.range(0, choices.size()).forEach(left::add);
      Collections.shuffle(left, random);
    }
    return choices.get(left.remove(left.size() - 1));
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  /** Both ends are included. */
  int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  BigInteger between(BigInteger least, BigInteger most) {
    BigInteger count = most.subtract(least).add(BigInteger.ONE);
    return new BigInteger(count.bitLength() + Long.SIZE, random).mod(count).add(least);
  }
}
