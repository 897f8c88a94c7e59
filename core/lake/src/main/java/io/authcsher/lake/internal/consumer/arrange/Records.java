package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.piece.KeyBytes;
import java.util.List;

/**
 * The records that a query selected, one at a time. A record may come many times. Any order gives
 * the right answer, but a lane is retrieved again each time that its stripe comes up anew.
 */
public interface Records {
  /** Moves to the first or the next record, and returns false after the last. */
  boolean next();

  DataFile file();

  /** Returns the record's position in its file. */
  int record();

  void putKey(KeyBytes key);

  /** Adds the record's value of each clear input to that input's column. */
  void putInputs(List<ClearColumn> inputs);
}
