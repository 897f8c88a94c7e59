package io.authcsher.lake.internal.consumer.arrange;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sorts the records in one row of slots into groups. */
final class RowGroups {
  /** The slots of a group's records, and their values of each listed clear column. */
  record Group(GroupKey key, BitSet live, Map<Integer, List<@Nullable Object>> lists) {}

  private final List<Integer> groupBy;
  private final int[] listedColumns;
  private final Map<GroupKey, Group> groups = new LinkedHashMap<>();
  private @Nullable Group last;

  RowGroups(Wanted wanted) {
    this.groupBy = wanted.groupBy();
    this.listedColumns = wanted.listed().stream().mapToInt(Integer::intValue).toArray();
  }

  /**
   * Adds those of some consecutive records, in consecutive slots, that are selected. Slots must
   * rise.
   */
  void addRun(int firstSlot, Selection selection, int firstRecord, int count) {
    BitSet chosen = selection.records().get(firstRecord, firstRecord + count);
    if (groupBy.isEmpty()
        && listedColumns.length == 0
        && count > 0
        && chosen.cardinality() == count) {
      add(firstSlot, selection, firstRecord);
      requireNonNull(last).live().set(firstSlot, firstSlot + count);
    } else {
      chosen.stream().forEach(at -> add(firstSlot + at, selection, firstRecord + at));
    }
  }

  private void add(int slot, Selection selection, int record) {
    if (last == null || !isIn(last, selection, record)) {
      GroupKey key = new GroupKey(selection.values(groupBy, record));
      last = groups.computeIfAbsent(key, absent -> new Group(key, new BitSet(), new HashMap<>()));
    }
    last.live().set(slot);
    for (int column : listedColumns) {
      last.lists()
          .computeIfAbsent(column, absent -> new ArrayList<>())
          .add(selection.value(column, record));
    }
  }

  private boolean isIn(Group group, Selection selection, int record) {
    for (int i = 0; i < groupBy.size(); i++) {
      if (!Objects.equals(group.key().values()[i], selection.value(groupBy.get(i), record))) {
        return false;
      }
    }
    return true;
  }

  List<Group> groups() {
    return List.copyOf(groups.values());
  }
}
