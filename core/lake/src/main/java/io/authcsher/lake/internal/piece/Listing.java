package io.authcsher.lake.internal.piece;

import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.ValueType;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the rows of one input of a query hold: clear keys, and then a number for each measure.
 *
 * @param key the application's key that the sums are under, or null if none is encrypted
 * @param mostRecords the number of records for which the primes were chosen
 * @param merged true if the records of one key make one row, and false if each is a row
 */
public record Listing(
    List<ValueType> keys,
    List<Listing.Sum> measures,
    @Nullable UUID key,
    long mostRecords,
    boolean merged) {
  private static final int MAX_PLACES = 100_000;

  /**
   * One measure's sums, which are integers in the unit 10^-decimals * 2^-binaryPlaces.
   *
   * @param encrypted false for a measure of clear values alone, which has no ciphertext
   */
  public record Sum(int decimals, int binaryPlaces, int primes, boolean encrypted) {
    public Sum {
      if (Math.abs((long) decimals) > MAX_PLACES
          || binaryPlaces < 0
          || binaryPlaces > MAX_PLACES
          || primes < 1
          || primes > IntegerScheme.ALL.size()) {
        throw new IllegalArgumentException("no such unit, or no such primes");
      }
    }
  }

  public Listing {
    keys = List.copyOf(keys);
    measures = List.copyOf(measures);
  }

  /** Returns the listing of rows that hold clear values only. */
  public static Listing ofClear(List<ValueType> columns) {
    return new Listing(columns, List.of(), null, Long.MAX_VALUE, false);
  }

  /** Returns the prime of each of a group's totals: those of one measure, and then the next's. */
  public IntegerScheme[] primes() {
    return measures.stream()
        .flatMap(sum -> IntegerScheme.ALL.stream().limit(sum.primes()))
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
