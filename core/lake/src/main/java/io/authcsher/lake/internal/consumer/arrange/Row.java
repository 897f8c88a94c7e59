package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.he.IntegerScheme;
import io.authcsher.query.plan.Sides;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;

/**
 * One row of a pass.
 *
 * @param files for each side, and each slot that is used, a position in {@link Pass#encodingsOf}
 * @param slices the selected records, by where they are to be added
 */
public record Row(int index, List<int[]> files, List<Slice> slices, Weights weights) {
  /** Returns the number of slots that are used. They come first. */
  public int width() {
    return files.get(0).length;
  }

  public int[] filesOf(int column) {
    return files.get(Sides.sideOf(column));
  }

  /**
   * The slots of a row that are added to one destination.
   *
   * @param last true if nothing more will be added there
   */
  public record Slice(Destination destination, BitSet live, boolean last) {}

  /** The clear numbers that a query multiplies the row's records by. */
  public interface Weights {
    Weights NONE =
        (input, prime) -> {
          throw new IllegalStateException("this pass has no clear inputs");
        };

    /** Returns one residue for each slot that holds a record. */
    long[] of(int input, IntegerScheme prime);

    /** Returns one slot's number. */
    default BigDecimal at(int input, int slot) {
      throw new IllegalStateException("this pass has no clear inputs");
    }
  }
}
