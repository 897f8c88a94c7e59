package io.authcsher.lake.internal.protocol.wire;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which stored share goes into which slot. The consumer chooses the first rows, where a record
 * may be placed many times and a slot may be empty.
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
  private final boolean repeats;
  private int @Nullable [] fillers;

  /** Takes each chosen row's places. The slots past the end of a row are empty. */
  public Arrangement(StoredRows stored, int slots, List<int[]> chosen) {
    if (chosen.isEmpty() || chosen.size() > MAX_CHOSEN_ROWS) {
      throw Request.invalid("it needs 1 to %s rows".formatted(MAX_CHOSEN_ROWS));
    }
    this.stored = stored;
    this.slots = slots;
    this.chosen = List.copyOf(chosen);
    long[] placed = new long[stored.shares() / Long.SIZE + 1];
    boolean twice = false;
    for (int[] row : chosen) {
      twice |= mark(row, placed);
    }
    this.repeats = twice;
    this.fillerLanes = lanesBeside(BitSet.valueOf(placed));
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

  /** Returns true if some record is placed more than once. */
  public boolean hasRepeats() {
    return repeats;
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

  /** Sets the bit of each share that a row places, and returns true if one was set already. */
  private boolean mark(int[] row, long[] placed) {
    if (row.length > slots) {
      throw Request.invalid("a row has more places than a ciphertext has slots");
    }
    long any = 0;
    long twice = 0;
    for (int place : row) {
      if (place != EMPTY) {
        if (!stored.holdsRecord(place)) {
          throw Request.invalid("a place holds no record");
        }
        int index = stored.indexOf(place);
        long bit = 1L << index;
        any |= bit;
        twice |= placed[index / Long.SIZE] & bit;
        placed[index / Long.SIZE] |= bit;
      }
    }
    if (any == 0) {
      throw Request.invalid("a row is empty");
    }
    return twice != 0;
  }

  private BitSet[] lanesBeside(BitSet shares) {
    BitSet[] missing = new BitSet[stored.rows()];
    for (int source = 0; source < stored.sources().size(); source++) {
      int first = stored.firstRow(source);
      int end = stored.firstRow(source + 1);
      BitSet touched = new BitSet();
      for (int row = first; row < end; row++) {
        int start = stored.indexOf(StoredRows.place(row, 0));
        missing[row] = shares.get(start, start + stored.width(row));
        touched.or(missing[row]);
      }
      // So far each row holds its placed lanes, all of which are among the touched ones.
      for (int row = first; row < end; row++) {
        missing[row].xor(touched.get(0, stored.width(row)));
      }
    }
    return missing;
  }

  /**
   * Lists the fillers on first use. A small request can have millions, so that must wait until the
   * keeper has admitted it.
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
