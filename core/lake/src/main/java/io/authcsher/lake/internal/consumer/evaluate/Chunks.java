package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.consumer.arrange.Load;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.plan.Sides;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts a query's measures into chunks that each take one pass. That bounds the memory of a query
 * with very many sums, and costs a second retrieval only of the digits that two chunks share.
 */
public final class Chunks {
  // A native loop or a running sum takes a few megabytes.
  private static final int MAX_LOOPS = 96;
  private static final int MAX_BITS_PER_RECORD = 512;
  // A measure cannot be cut, so it may exceed a chunk. This much is about two gigabytes.
  private static final int MAX_LOOPS_OF_COMPARISONS = 512;
  // Comparisons need a larger ring and more limbs, which makes every loop that much larger.
  private static final int DEEP_LOOP = 3;

  private Chunks() {}

  /** Returns the positions of each chunk's measures. Those of clear values alone are in none. */
  public static List<List<Integer>> of(List<Measure> measures, Columns columns, NoiseModel model) {
    List<List<Integer>> chunks = new ArrayList<>();
    Set<DigitId> digits = new HashSet<>();
    Map<Factor, Integer> comparisons = new HashMap<>();
    int loops = 0;
    for (int at = 0; at < measures.size(); at++) {
      Measure measure = measures.get(at);
      if (!measure.isEncrypted()) {
        continue;
      }
      Set<DigitId> own = digitsOf(List.of(measure), columns).keySet();
      int ownLoops =
          measure.primes() * (int) Schedule.of(measure, columns, model).leaves().distinct().count();
      if (!fitsInMemory(measure, columns)) {
        throw new InvalidInputException(
            "One of the query's sums makes too many comparisons of protected columns to fit in"
                + " memory. Test ranges in place of single values, or declare categories or"
                + " buckets.");
      }
      Map<Factor, Integer> ownComparisons = loopsOfComparisons(measure, columns);
      ownLoops *= ownComparisons.isEmpty() ? 1 : DEEP_LOOP;
      ownComparisons.forEach((factor, count) -> comparisons.merge(factor, count, Math::max));
      digits.addAll(own);
      loops += ownLoops;
      if (chunks.isEmpty()
          || loops + comparisons.values().stream().mapToInt(Integer::intValue).sum() > MAX_LOOPS
          || digits.stream().mapToInt(digit -> columns.bits(digit) + 1).sum()
              > MAX_BITS_PER_RECORD) {
        chunks.add(new ArrayList<>());
        digits.retainAll(own);
        comparisons.clear();
        comparisons.putAll(ownComparisons);
        loops = ownLoops;
      }
      chunks.get(chunks.size() - 1).add(at);
    }
    return chunks;
  }

  /** Returns false if one pass cannot hold all of a measure's comparisons. */
  public static boolean fitsInMemory(Measure measure, Columns columns) {
    return loopsOfComparisons(measure, columns).values().stream().mapToInt(Integer::intValue).sum()
            <= MAX_LOOPS_OF_COMPARISONS
        && bitsOf(List.of(measure), columns).size() <= ArrangedRequest.MAX_COMPARED_DIGITS;
  }

  public static Load loadOf(List<Measure> chunk, Columns columns, int side) {
    Map<DigitId, Integer> digits = digitsOf(chunk, columns);
    digits.keySet().removeIf(digit -> Sides.sideOf(digit.column()) != side);
    return new Load(
        digits.size(),
        digits.keySet().stream().mapToInt(columns::bits).sum(),
        digits.values().stream().mapToInt(Integer::intValue).sum());
  }

  /** Returns how many ciphertexts the keeper sends for a row of records. */
  public static int ciphertextsOf(List<Measure> measures, Columns columns) {
    int pairs = digitsOf(measures, columns).values().stream().mapToInt(Integer::intValue).sum();
    for (Map.Entry<DigitBits, Integer> bits : bitsOf(measures, columns).entrySet()) {
      pairs += bits.getKey().pairs() * bits.getValue();
    }
    return 2 * pairs;
  }

  /** Returns each digit once, with the most primes that any of the measures needs it under. */
  static Map<DigitId, Integer> digitsOf(List<Measure> measures, Columns columns) {
    Map<DigitId, Integer> digits = new LinkedHashMap<>();
    for (Measure measure : measures) {
      measure.products().stream()
          .flatMap(product -> product.factors().stream())
          .distinct()
          .flatMap(factor -> columns.digits(factor).stream())
          .forEach(digit -> digits.merge(digit, measure.primes(), Math::max));
    }
    return digits;
  }

  /** Returns the same for the bits of the digits that are compared. */
  static Map<DigitBits, Integer> bitsOf(List<Measure> measures, Columns columns) {
    Map<DigitBits, Integer> bits = new LinkedHashMap<>();
    for (Measure measure : measures) {
      measure.comparisons().stream()
          .flatMap(factor -> columns.bitsOf(factor).stream())
          .forEach(each -> bits.merge(each, measure.primes(), Math::max));
    }
    return bits;
  }

  /** A comparison holds two ciphertexts for each layer of its tree. */
  private static Map<Factor, Integer> loopsOfComparisons(Measure measure, Columns columns) {
    Map<Factor, Integer> loops = new HashMap<>();
    for (Factor factor : measure.comparisons()) {
      int layers =
          Integer.SIZE - Integer.numberOfLeadingZeros(ComparisonTree.couplesOf(factor, columns));
      int trees = columns.isUneven(factor) ? 2 : 1;
      loops.put(factor, 2 * layers * trees * measure.primes());
    }
    return loops;
  }
}
