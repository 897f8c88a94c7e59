package io.authcsher.pool.internal.server;

import io.authcsher.pool.internal.record.Upload;
import java.util.List;

/**
 * Says how a scenario combines records, in any order. Partial results are bytes, so that they can
 * move between machines.
 */
interface Fold {
  List<byte[]> of(Upload record);

  /**
   * Combines two partial results, neither of which is empty. It may change the first and return it.
   */
  List<byte[]> add(List<byte[]> first, List<byte[]> second);

  /** Returns the response's results. The total is empty if there were no records. */
  List<byte[]> finish(List<byte[]> total);
}
