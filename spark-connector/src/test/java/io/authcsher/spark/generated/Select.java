package io.authcsher.spark.generated;

import java.util.List;

/**
 * A query that is part of a statement.
 *
 * @param outputs its columns, by the names that it gives them
 */
record Select(String sql, List<Field> outputs) {
  /** Returns the source that has these columns, given the text that stands for the query. */
  Source as(String relation, String alias) {
    return new Source(relation, "", List.of(outputs)).as(alias);
  }
}
