package io.authcsher.lake.internal.kernel.scan;

import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Schema;
import java.io.Serializable;
import java.util.List;

/** A condition on one record, which the engine evaluates. It is sent to tasks. */
public interface Condition extends Serializable {
  /** Returns a filter, which only one thread may use. */
  RecordFilter toFilter(Schema schema);

  /**
   * Returns a filter of the parts that need no protected column. A record that fails those fails
   * the whole.
   */
  RecordFilter toClearFilter(Schema schema);

  /** Leaves out the files whose ranges show that none of their records can meet the condition. */
  List<DataFile> candidates(Schema schema, List<DataFile> files);
}
