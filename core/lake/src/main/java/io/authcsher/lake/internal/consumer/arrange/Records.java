package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a query selected, one at a time. Each has a record for each side of a join, and a
 * record may come many times. Any order gives the right answer, but a lane is retrieved again in
 * each batch that its stripe comes up in.
 */
public interface Records {
  /** Moves to the first or the next row, and returns false after the last. */
  boolean next();

  /** Returns null if an outer join found no record on that side. */
  @Nullable DataFile file(int side);

  /** Returns the record's position in its file. */
  int record(int side);

  void putKey(KeyBytes key);

  /** Adds the row's value of each clear input to that input's column. */
  void putInputs(List<ClearColumn> inputs);
}
