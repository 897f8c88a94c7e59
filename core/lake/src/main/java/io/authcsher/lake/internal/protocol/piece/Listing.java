package io.authcsher.lake.internal.protocol.piece;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.Primes;
import io.authcsher.lake.ValueType;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Describes the rows of one input of a query. Each has clear keys, and then a number for each
 * measure.
 *
 * @param key the application's key that the sums are under, or null if none is encrypted
 * @param primeSize the primes of which each measure takes the first few
 * @param mostRecords the number of records for which the primes were chosen
 * @param merged true if the records of one key make one row, and false if each is a row
 * @param cohorts none unless a rule applies
 */
public record Listing(
    List<ValueType> keys,
    List<Listing.Sum> measures,
    @Nullable UUID key,
    Primes primeSize,
    long mostRecords,
    boolean merged,
    List<Listing.Cohort> cohorts) {
  private static final int MAX_PLACES = 100_000;

  /**
   * One measure's sums, which are integers in the unit 10^-decimals * 2^-binaryPlaces.
   *
   * @param encrypted false for a measure of clear values alone, which has no ciphertext
   * @param margin what its noise stays within, as a number and not in that unit
   */
  public record Sum(int decimals, int binaryPlaces, int primes, boolean encrypted, double margin) {
    public Sum {
      if (Math.abs((long) decimals) > MAX_PLACES
          || binaryPlaces < 0
          || binaryPlaces > MAX_PLACES
          || primes < 1) {
        throw new IllegalArgumentException("no such unit, or no such primes");
      }
    }
  }

  /**
   * The measures of a group that a rule withholds together. They then count as zero.
   *
   * @param locks names each {@link CountLock} by the first measure of its label
   * @param threshold present if the number of records has noise
   */
  public record Cohort(
      List<Integer> measures, List<Integer> locks, @Nullable Threshold threshold) {}

  /** The least that a measure times a factor may be. */
  public record Threshold(int measure, BigDecimal factor, BigDecimal least) {}

  public Listing {
    keys = List.copyOf(keys);
    measures = List.copyOf(measures);
    cohorts = List.copyOf(cohorts);
    if (measures.stream().anyMatch(sum -> sum.primes > primeSize.count())) {
      throw new IllegalArgumentException("no such primes");
    }
    int count = measures.size();
    if (!cohorts.isEmpty() && !primeSize.equals(Primes.STANDARD)) {
      throw new IllegalArgumentException("a rule's locks take the standard primes");
    }
    for (Cohort cohort : cohorts) {
      cohort.measures.forEach(measure -> requireAmong(measure, count));
      cohort.locks.forEach(first -> requireAmong(first, count - CountLock.LABEL_WIDTH + 1));
      if (cohort.threshold != null) {
        requireAmong(cohort.threshold.measure, count);
      }
    }
  }

  /** Returns the listing of rows that hold clear values only. */
  public static Listing ofClear(List<ValueType> columns) {
    return new Listing(columns, List.of(), null, Primes.STANDARD, Long.MAX_VALUE, false, List.of());
  }

  private static void requireAmong(int measure, int count) {
    if (measure < 0 || measure >= count) {
      throw new IllegalArgumentException("no such measure");
    }
  }

  /** Returns the prime of each of a group's totals: those of one measure, and then the next's. */
  public IntegerScheme[] primes() {
    return measures.stream()
        .flatMap(sum -> primeSize.all().stream().limit(sum.primes()))
        .toArray(IntegerScheme[]::new);
  }

  /** Returns where each measure's totals start among a group's. */
  public int[] firstTotals() {
    int[] first = new int[measures.size()];
    for (int at = 1; at < first.length; at++) {
      first[at] = first[at - 1] + measures.get(at - 1).primes();
    }
    return first;
  }
}
