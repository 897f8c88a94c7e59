package io.authcsher.lake.internal.protocol.wire;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which stored share goes into which slot. The consumer chooses the first rows, where a record may
 * be placed many times and a slot may be empty.
 *
 * <p>A lane's tags cover the whole lane. So filler rows follow, with the tags and the remaining
 * records of every lane that is touched. Both sides derive those rows here.
 */
public final class Arrangement {
  public static final int EMPTY = -1;
  public static final int MAX_CHOSEN_ROWS = 6000;

  private final StoredRows stored;
  private final int slots;
  private final List<int[]> chosen;
  private final BitSet[] fillerLanes;
  private final int fillerCount;
  private int @Nullable [] fillers;

  /** Takes each chosen row's places. The slots past the end of a row are empty. */
  public Arrangement(StoredRows stored, int slots, List<int[]> chosen) {
    if (chosen.isEmpty() || chosen.size() > MAX_CHOSEN_ROWS) {
      throw Request.invalid("it needs 1 to %s rows".formatted(MAX_CHOSEN_ROWS));
    }
    this.stored = stored;
    this.slots = slots;
    this.chosen = List.copyOf(chosen);
    this.fillerLanes = lanesBeside(placedLanes());
    this.fillerCount = Arrays.stream(fillerLanes).mapToInt(BitSet::cardinality).sum();
  }

  public StoredRows stored() {
    return stored;
  }

  public int slots() {
    return slots;
  }

  public List<int[]> chosen() {
    return chosen;
  }

  public int rows() {
    return chosen.size() + (fillerCount + slots - 1) / slots;
  }

  /** Returns the places of a chosen row or a filler row. The caller must not change them. */
  public int[] row(int index) {
    int first = (index - chosen.size()) * slots;
    return index < chosen.size()
        ? chosen.get(index)
        : Arrays.copyOfRange(fillers(), first, Math.min(fillerCount, first + slots));
  }

  private BitSet[] placedLanes() {
    BitSet[] placed = new BitSet[stored.rows()];
    Arrays.setAll(placed, row -> new BitSet(stored.width(row)));
    for (int[] row : chosen) {
      if (row.length > slots) {
        throw Request.invalid("a row has more places than a ciphertext has slots");
      }
      if (Arrays.stream(row).allMatch(place -> place == EMPTY)) {
        throw Request.invalid("a row is empty");
      }
      for (int place : row) {
        if (place == EMPTY) {
          continue;
        }
        if (!stored.holdsRecord(place)) {
          throw Request.invalid("a place holds no record");
        }
        placed[StoredRows.rowOf(place)].set(StoredRows.laneOf(place));
      }
    }
    return placed;
  }

  private BitSet[] lanesBeside(BitSet[] placed) {
    BitSet[] missing = new BitSet[placed.length];
    for (int source = 0; source < stored.sources().size(); source++) {
      int first = stored.firstRow(source);
      int end = stored.firstRow(source + 1);
      BitSet touched = new BitSet();
      IntStream.range(first, end).forEach(row -> touched.or(placed[row]));
      for (int row = first; row < end; row++) {
        missing[row] = touched.get(0, stored.width(row));
        missing[row].andNot(placed[row]);
      }
    }
    return missing;
  }

  /**
   * A small request can have millions of fillers, so they wait until the keeper has admitted it.
   */
  private synchronized int[] fillers() {
    if (fillers == null) {
      fillers = new int[fillerCount];
      for (int row = 0, count = 0; row < fillerLanes.length; row++) {
        BitSet lanes = fillerLanes[row];
        for (int lane = lanes.nextSetBit(0); lane >= 0; lane = lanes.nextSetBit(lane + 1)) {
          fillers[count++] = StoredRows.place(row, lane);
        }
      }
    }
    return fillers;
  }
}
