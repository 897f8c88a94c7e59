package io.authcsher.lake.internal.consumer.arrange;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A place where rows are added up, slot by slot. */
public sealed interface Destination {
  /**
   * One group's records in one row, each in a slot of its own.
   *
   * @param records equal for two blocks only if they have the same record in every slot
   * @param lists the values of the clear columns, by column id, in the order of the slots
   */
  record Block(
      GroupKey key, String records, BitSet live, Map<Integer, List<@Nullable Object>> lists)
      implements Destination {}

  /** Part of one group's total, spread over all slots. */
  record Group(GroupKey key) implements Destination {}

  /** One ciphertext's worth of the slots of a {@link Packing}, each of which serves one group. */
  record Slots(int first, int count) implements Destination {}
}
