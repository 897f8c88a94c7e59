package io.authcsher.lake.internal.protocol.wire;

import io.authcsher.lake.internal.scheme.shares.Stripe;
import java.util.List;

/**
 * The rows of some stripes, tag rows included, numbered through in the order of the stripes. A
 * row's number and a lane make a place, which names one stored share of any digit.
 */
public final class StoredRows {
  public static final int MAX_ROWS = 1 << 16;
  public static final int MAX_SHARES = 1 << 23;

  private static final int LANE_BITS = Integer.numberOfTrailingZeros(Stripe.MAX_LANES);

  /** One stripe of the file at that position in a request. */
  public record Source(int file, Stripe stripe) {}

  private final List<Source> sources;
  private final int[] firstRows;
  private final int[] sourceOfRow;
  private final int[] firstShares;
  // A row of tags has no records.
  private final int[] recordsOfRow;

  public StoredRows(List<Source> sources) {
    if (sources.stream().mapToLong(source -> source.stripe().rows()).sum() > MAX_ROWS
        || sources.stream().mapToLong(source -> sharesOf(source.stripe())).sum() > MAX_SHARES) {
      throw Request.invalid("its stripes hold too many shares");
    }
    this.sources = List.copyOf(sources);
    this.firstRows = new int[sources.size() + 1];
    for (int at = 0; at < sources.size(); at++) {
      firstRows[at + 1] = firstRows[at] + sources.get(at).stripe().rows();
    }
    this.sourceOfRow = new int[firstRows[sources.size()]];
    this.firstShares = new int[sourceOfRow.length + 1];
    this.recordsOfRow = new int[sourceOfRow.length];
    for (int at = 0; at < sources.size(); at++) {
      Stripe stripe = sources.get(at).stripe();
      for (int row = firstRows[at]; row < firstRows[at + 1]; row++) {
        sourceOfRow[row] = at;
        int width = stripe.width(row - firstRows[at]);
        firstShares[row + 1] = firstShares[row] + width;
        recordsOfRow[row] = row - firstRows[at] < stripe.depth() ? width : 0;
      }
    }
  }

  public static int sharesOf(Stripe stripe) {
    return stripe.records() + stripe.tags().repetitions() * stripe.lanes();
  }

  /** Returns the size of one digit of a stripe, with its shares packed end to end. */
  public static long packedBytes(Stripe stripe, int digitBits) {
    long tagShares = (long) stripe.tags().repetitions() * stripe.lanes();
    return (sharesOf(stripe) * (digitBits + 1L) + tagShares * stripe.gainBits()) / Byte.SIZE;
  }

  public static int place(int row, int lane) {
    return row << LANE_BITS | lane;
  }

  public static int rowOf(int place) {
    return place >>> LANE_BITS;
  }

  public static int laneOf(int place) {
    return place & (Stripe.MAX_LANES - 1);
  }

  public List<Source> sources() {
    return sources;
  }

  public int rows() {
    return sourceOfRow.length;
  }

  public int shares() {
    return firstShares[rows()];
  }

  public int firstRow(int source) {
    return firstRows[source];
  }

  /** Returns the position of the row's stripe among the sources. */
  public int sourceOf(int row) {
    return sourceOfRow[row];
  }

  public int width(int row) {
    return firstShares[row + 1] - firstShares[row];
  }

  /** Numbers the places without gaps, from 0 up to {@link #shares}. */
  public int indexOf(int place) {
    return firstShares[rowOf(place)] + laneOf(place);
  }

  boolean holdsRecord(int place) {
    int row = rowOf(place);
    return row < recordsOfRow.length && laneOf(place) < recordsOfRow[row];
  }
}
