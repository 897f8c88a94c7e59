package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.protocol.piece.Ints;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Gives each group slots of its own, so that adding rows slot by slot never mixes two groups. A
 * slot takes at most {@code depth} records, one from each row, so a large group gets many slots.
 *
 * <p>Slots are numbered through, from the fullest to the emptiest, and each ciphertext's worth of
 * them needs as many rows as its first has records. So the rows are nearly full, whatever the
 * number and the sizes of the groups.
 */
public final class Packing {
  /**
   * At most this many rows are added up in one ciphertext. The noise budget allows for this many.
   */
  public static final int MAX_DEPTH = 256;

  // Releasing and opening one ciphertext costs about as much as retrieving two rows.
  private static final int ROWS_PER_CIPHERTEXT = 2;

  private final int[] sizes;
  private final int depth;
  private final int[] firstFull;
  private final int[] remainder;
  private final int[] groupOfSlot;

  public Packing(int[] sizes, int slotsPerCiphertext) {
    this.sizes = sizes;
    this.depth = cheapestDepth(sizes, slotsPerCiphertext);
    int[] next = new int[depth + 1];
    Arrays.stream(sizes).forEach(size -> count(next, size, 1));
    int slots = 0;
    for (int fill = depth; fill > 0; fill--) {
      slots += next[fill];
      next[fill] = slots - next[fill];
    }
    this.firstFull = new int[sizes.length];
    this.remainder = new int[sizes.length];
    this.groupOfSlot = new int[slots];
    for (int group = 0; group < sizes.length; group++) {
      firstFull[group] = next[depth];
      next[depth] += fullSlots(group);
      Arrays.fill(groupOfSlot, firstFull[group], next[depth], group);
      remainder[group] = sizes[group] % depth == 0 ? -1 : next[sizes[group] % depth]++;
      if (remainder[group] >= 0) {
        groupOfSlot[remainder[group]] = group;
      }
    }
  }

  public int slots() {
    return groupOfSlot.length;
  }

  public int groupOf(int slot) {
    return groupOfSlot[slot];
  }

  public int firstFullSlot(int group) {
    return firstFull[group];
  }

  public int fullSlots(int group) {
    return sizes[group] / depth;
  }

  /** Returns the slot of the records that the full slots leave over, or -1 if there are none. */
  public int lastSlot(int group) {
    return remainder[group];
  }

  /** Returns how many records the slot adds up. */
  int fill(int slot) {
    int group = groupOfSlot[slot];
    return remainder[group] == slot ? sizes[group] % depth : depth;
  }

  /**
   * Returns the cell of each entry, as its slot times {@link #MAX_DEPTH} plus its row. A group's
   * entries fill its slots row by row, so that neighbouring records get neighbouring slots.
   */
  int[] cellsOf(Ints groups) {
    int[] next = new int[sizes.length];
    int[] ends = new int[sizes.length];
    for (int group = 0; group < sizes.length; group++) {
      next[group] = MAX_DEPTH * (fullSlots(group) > 0 ? firstFull[group] : remainder[group]);
      ends[group] = MAX_DEPTH * (firstFull[group] + fullSlots(group));
    }
    int[] cells = new int[groups.size()];
    for (int entry = 0; entry < cells.length; entry++) {
      int group = groups.get(entry);
      int cell = next[group];
      cells[entry] = cell;
      if (cell / MAX_DEPTH == remainder[group]) {
        next[group] = cell + 1;
      } else if (cell + MAX_DEPTH < ends[group]) {
        next[group] = cell + MAX_DEPTH;
      } else {
        int row = cell % MAX_DEPTH + 1;
        next[group] =
            row < depth ? MAX_DEPTH * firstFull[group] + row : MAX_DEPTH * remainder[group];
      }
    }
    return cells;
  }

  /** Adds the slots of that many groups of one size to the number of slots of each fill. */
  private static void count(int[] slotsByFill, int size, int groups) {
    int depth = slotsByFill.length - 1;
    slotsByFill[depth] += groups * (size / depth);
    slotsByFill[size % depth] += groups;
  }

  private static int cheapestDepth(int[] sizes, int slotsPerCiphertext) {
    int[] groupsBySize = new int[Arrays.stream(sizes).max().orElse(0) + 1];
    Arrays.stream(sizes).forEach(size -> groupsBySize[size]++);
    int[] distinct =
        IntStream.range(1, groupsBySize.length).filter(size -> groupsBySize[size] > 0).toArray();
    int best = 1;
    long leastCost = Long.MAX_VALUE;
    for (int depth = 1; depth <= Math.min(MAX_DEPTH, groupsBySize.length - 1); depth++) {
      int[] slotsByFill = new int[depth + 1];
      Arrays.stream(distinct).forEach(size -> count(slotsByFill, size, groupsBySize[size]));
      long cost = 0;
      int slots = 0;
      for (int fill = depth, nextFirst = 0; fill > 0; fill--) {
        for (slots += slotsByFill[fill]; nextFirst < slots; nextFirst += slotsPerCiphertext) {
          cost += fill + ROWS_PER_CIPHERTEXT;
        }
      }
      if (cost < leastCost) {
        leastCost = cost;
        best = depth;
      }
    }
    return best;
  }
}
