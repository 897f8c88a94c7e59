package io.authcsher.lake.internal.consumer.arrange;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.protocol.wire.Request;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Packs records of unbatched files into dense passes, in the order that they are given. */
final class Gatherer {
  // A request describes every file that it reads, and must stay under its limit.
  private static final int MAX_DESCRIBED_BYTES = Request.MAX_BYTES / 2;

  private final Wanted wanted;
  private final boolean summed;
  private final int capacity;
  private final Map<UUID, Integer> positions = new HashMap<>();
  private final List<DataFile> files = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();

  private RowGroups groups;
  private int slots;
  private long describedBytes;

  Gatherer(Wanted wanted, int capacity, boolean summed) {
    this.wanted = wanted;
    this.capacity = capacity;
    this.summed = summed;
    this.groups = new RowGroups(wanted);
  }

  /**
   * Adds all of the selection's records, and gives each pass that they fill, as it is asked for.
   */
  Iterator<Pass> addAll(Selection selection) {
    BitSet records = selection.records();
    int lanes = selection.file().geometry().lanes();
    AtomicInteger next = new AtomicInteger();
    return Iterators.flatten(
        IntStream.generate(() -> records.nextSetBit(next.get()))
            .takeWhile(first -> first >= 0)
            .iterator(),
        first -> {
          int most = Math.min(capacity - slots, lanes - first % lanes);
          int count = 1;
          while (count < most && records.get(first + count)) {
            count++;
          }
          next.set(first + count);
          return add(selection, first, count);
        });
  }

  /**
   * Adds consecutive selected records of one stripe, which must fit, and gives the pass if that is
   * now full.
   */
  Iterator<Pass> add(Selection selection, int first, int count) {
    groups.addRun(slots, selection, first, count);
    DataFile file = selection.file();
    if (positions.putIfAbsent(file.id(), files.size()) == null) {
      files.add(file);
      describedBytes +=
          Json.write(file.layout(wanted.table().id(), wanted.table().schema()))
              .getBytes(UTF_8)
              .length;
    }
    int lanes = file.geometry().lanes();
    append(new Run(requireNonNull(positions.get(file.id())), first / lanes, first % lanes, count));
    slots += count;
    return slots == capacity || describedBytes > MAX_DESCRIBED_BYTES
        ? flush()
        : Collections.emptyIterator();
  }

  Iterator<Pass> flush() {
    if (slots == 0) {
      return Collections.emptyIterator();
    }
    List<RowGroups.Group> row = groups.groups();
    Pass pass = new StoredPass(files, runs, only -> row, summed);
    positions.clear();
    files.clear();
    runs.clear();
    groups = new RowGroups(wanted);
    slots = 0;
    describedBytes = 0;
    return List.of(pass).iterator();
  }

  private void append(Run lane) {
    Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (last != null
        && last.file() == lane.file()
        && last.stripe() == lane.stripe()
        && last.firstLane() + last.lanes() == lane.firstLane()) {
      runs.set(
          runs.size() - 1,
          new Run(last.file(), last.stripe(), last.firstLane(), last.lanes() + lane.lanes()));
    } else {
      runs.add(lane);
    }
  }
}
