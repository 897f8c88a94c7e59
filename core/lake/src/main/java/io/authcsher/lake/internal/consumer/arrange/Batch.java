package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.piece.Ints;
import io.authcsher.lake.internal.piece.KeyTable;
import io.authcsher.lake.internal.wire.StoredRows;
import java.util.List;

/**
 * Selected records that are arranged together. Each is an entry: a place in the stored rows, the
 * number of its group, and a value of each clear input.
 */
public record Batch(
    List<DataFile> files,
    StoredRows stored,
    Ints places,
    Ints groups,
    KeyTable keys,
    List<ClearColumn> inputs) {

  /** Returns the number of entries of each group. */
  public int[] groupSizes() {
    int[] sizes = new int[keys.size()];
    for (int entry = 0; entry < groups.size(); entry++) {
      sizes[groups.get(entry)]++;
    }
    return sizes;
  }
}
