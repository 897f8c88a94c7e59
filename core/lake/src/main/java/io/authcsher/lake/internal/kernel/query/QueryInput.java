package io.authcsher.lake.internal.kernel.query;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.consumer.Safeguards;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.query.lower.Polynomial;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Rows of clear values that the engine has prepared for a query, spread over its tasks. */
public interface QueryInput {
  /** Each task makes a seal, so a task with fewer records than this costs more than it saves. */
  long MIN_TASK = 1 << 18;

  /**
   * One batch can hold about 2 to this power records of every side, so a join should come in blocks
   * of that size.
   */
  int BLOCK_BITS = 21;

  /**
   * The sums that a query wants of the records that the rows name.
   *
   * @param sides each table of the join, with the files that the engine's plan reads and the
   *     protected columns that the sums use
   * @param inputs the type of each clear value after the keys, or null if no measure uses it
   * @param merged true to add up the records of one key, and false to give each on its own
   * @param reordered true if the engine may have repeated or reordered the records
   * @param safeguards present if a rule applies
   */
  record Sums(
      List<TableRead> sides,
      List<@Nullable ValueType> inputs,
      List<Polynomial> measures,
      boolean merged,
      boolean reordered,
      @Nullable Safeguards safeguards) {}

  /** A pass over some rows in a task. It answers in longs, which every serializer takes. */
  interface Pass extends Serializable {
    long[] over(InputRows rows);
  }

  /** Returns null if the rows hold only keys, which travel as they are. */
  @Nullable Sums sums();

  List<ValueType> keys();

  /** Returns the reads of clear columns that the rows come from. */
  List<TableRead> clearReads();

  int tasks();

  /** Returns what a pass finds in each task's rows. */
  List<long[]> inEachTask(Pass pass);

  /** Returns what a pass finds in each of the first few rows. */
  List<long[]> inFirstRows(int count, Pass pass);

  /**
   * Returns the name of the first table's column of exact numbers, if a column of the rows is that
   * one, with no record filtered out.
   */
  Optional<String> storedColumnAt(int column);
}
