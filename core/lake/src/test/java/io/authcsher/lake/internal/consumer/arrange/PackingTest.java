package io.authcsher.lake.internal.consumer.arrange;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.protocol.piece.Ints;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class PackingTest {
  private static final int SLOTS = 16;

  @Property(seed = "1", tries = 300)
  void everyRecordHasACellOfItsOwnInASlotOfItsGroup(
      @ForAll @Size(min = 1, max = 80) List<@IntRange(min = 1, max = 900) Integer> groups) {
    int[] sizes = groups.stream().mapToInt(Integer::intValue).toArray();
    Packing packing = new Packing(sizes, SLOTS);
    Set<List<Integer>> cells = new HashSet<>();
    int[] fills = new int[packing.slots()];
    Ints entries = new Ints();
    for (int group = 0; group < sizes.length; group++) {
      Collections.nCopies(sizes[group], group).forEach(entries::add);
    }
    int[] placed = packing.cellsOf(entries);
    for (int entry = 0; entry < placed.length; entry++) {
      int slot = placed[entry] / Packing.MAX_DEPTH;
      int row = placed[entry] % Packing.MAX_DEPTH;
      fills[slot]++;
      if (packing.groupOf(slot) != entries.get(entry)
          || row >= packing.fill(slot)
          || !cells.add(List.of(slot, row))) {
        throw new AssertionError("entry %s is misplaced".formatted(entry));
      }
    }

    assertThat(fills).isEqualTo(IntStream.range(0, fills.length).map(packing::fill).toArray());
    assertThat(Arrays.stream(fills).boxed()).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(fills[0]).isLessThanOrEqualTo(Packing.MAX_DEPTH);
    // The flood is sized for this much.
    assertThat(
            IntStream.iterate(0, first -> first < fills.length, first -> first + SLOTS)
                .mapToDouble(first -> Math.sqrt(fills[first]))
                .sum())
        .isLessThanOrEqualTo(1.5 * Math.ceil((double) cells.size() / SLOTS));
  }

  /** The flood of an ungrouped sum is sized for this. */
  @Property(seed = "1", tries = 300)
  void oneGroupTakesOneCiphertext(@ForAll @IntRange(min = 1, max = 128 * SLOTS) int size) {
    Packing packing = new Packing(new int[] {size}, SLOTS);

    assertThat(packing.slots()).isLessThanOrEqualTo(SLOTS);
    assertThat(packing.fill(0)).isEqualTo((size + SLOTS - 1) / SLOTS);
  }
}
