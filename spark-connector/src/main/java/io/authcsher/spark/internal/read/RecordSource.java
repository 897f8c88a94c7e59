package io.authcsher.spark.internal.read;

import io.authcsher.lake.internal.table.log.Snapshot;
import java.util.Optional;

/** A leaf of a plan that may have a table's record schema. */
public interface RecordSource {
  /**
   * Returns the table's version, or nothing for another view or for a catalog table that nothing
   * was written to yet.
   */
  Optional<Snapshot> records();

  /** Returns the view that the leaf reads, if it is fixed to one version of its table. */
  default Optional<TableView> view() {
    return Optional.empty();
  }
}
