package io.authcsher.query.split;

import io.authcsher.query.lower.Folder;

/** The splitter's view of the engine that will run a query's fragments. */
public interface Engine extends Folder {
  /**
   * Returns if the fragment can be computed under encryption. It looks at no record.
   *
   * @throws io.authcsher.query.plan.Refusal if it cannot
   */
  void requireCapacity(Fragment.Protected fragment);
}
