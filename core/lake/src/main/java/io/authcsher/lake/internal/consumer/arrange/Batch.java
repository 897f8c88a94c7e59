package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.protocol.piece.Ints;
import io.authcsher.lake.internal.protocol.piece.KeyTable;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.StoredRows;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.List;

/**
 * Selected records that are arranged together. Each is an entry: a place on each side, the number
 * of its group, and a value of each clear input.
 */
public record Batch(List<Side> sides, Ints groups, KeyTable keys, List<ClearColumn> inputs) {

  /**
   * One table's part in the entries.
   *
   * @param places each entry's place in the stored rows, or {@link Arrangement#EMPTY} if it has no
   *     record here
   */
  public record Side(List<DataFile> files, StoredRows stored, Ints places) {}

  /** Returns the number of entries of each group. */
  public int[] groupSizes() {
    int[] sizes = new int[keys.size()];
    for (int entry = 0; entry < groups.size(); entry++) {
      sizes[groups.get(entry)]++;
    }
    return sizes;
  }
}
