package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.lake.internal.protocol.piece.Ints;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import java.util.BitSet;
import java.util.stream.IntStream;

/** The shares that an arrangement places more than once, numbered from 0. */
final class Repeats {
  private final StoredRows stored;
  private final Ints copies = new Ints();
  // Each repeated share has its number plus one here. The array is empty if there is none.
  private int[] numbers = {};

  Repeats(Arrangement arrangement) {
    this.stored = arrangement.stored();
    if (!arrangement.hasRepeats()) {
      return;
    }
    BitSet seen = new BitSet(stored.shares());
    for (int[] row : arrangement.chosen()) {
      for (int place : row) {
        if (place != Arrangement.EMPTY) {
          int index = stored.indexOf(place);
          if (seen.get(index)) {
            addCopy(index);
          }
          seen.set(index);
        }
      }
    }
  }

  /** Returns -1 for a share that is placed once. */
  int numberOf(int place) {
    return numbers.length == 0 ? -1 : numbers[stored.indexOf(place)] - 1;
  }

  /** Returns a new array of how often each repeated share is placed. */
  int[] copies() {
    return IntStream.range(0, copies.size()).map(copies::get).toArray();
  }

  private void addCopy(int index) {
    if (numbers.length == 0) {
      numbers = new int[stored.shares()];
    }
    if (numbers[index] == 0) {
      copies.add(1);
      numbers[index] = copies.size();
    }
    copies.set(numbers[index] - 1, copies.get(numbers[index] - 1) + 1);
  }
}
