package io.authcsher.lake.internal.consumer.arrange;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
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
    for (int group = 0; group < sizes.length; group++) {
      for (int rank = 0; rank < sizes[group]; rank++) {
        int slot = packing.slotOf(group, rank);
        fills[slot]++;
        if (packing.groupOf(slot) != group
            || packing.rowOf(rank) >= packing.fill(slot)
            || !cells.add(List.of(slot, packing.rowOf(rank)))) {
          throw new AssertionError("record %s of group %s is misplaced".formatted(rank, group));
        }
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
}
