package io.authcsher.audit;

import io.authcsher.audit.internal.query.StatedQuery;
import io.authcsher.lake.InvalidInputException;
import java.io.Serializable;
import java.util.List;

/**
 * Says which sums are wanted. Every protected column is summed, and all names are those of clear
 * columns.
 *
 * @param where comparisons with literals, IN, BETWEEN and IS NULL, joined by AND, OR and NOT; or
 *     empty
 * @param weight a product of integer or decimal columns and numbers, such as {@code hours * -1.5}
 */
public record AuditQuery(String where, List<String> groupBy, String weight)
    implements Serializable {
  /** This query asks for one plain sum over all records. */
  public static final AuditQuery TOTAL = new AuditQuery("", List.of(), "1");

  private static final int MAX_LENGTH = 1 << 16;

  public AuditQuery {
    where = where.strip();
    groupBy = List.copyOf(groupBy);
    weight = weight.strip();
    if ((long) where.length() + weight.length() + String.join(",", groupBy).length() > MAX_LENGTH) {
      throw new InvalidInputException("A query has at most 65,536 characters. Shorten it.");
    }
  }

  /** Returns this query with that condition in place of its own. */
  public AuditQuery where(String condition) {
    return new AuditQuery(condition, groupBy, weight);
  }

  /** Returns this query with a sum for each group. There may be at most 10,000 groups. */
  public AuditQuery groupBy(String... columns) {
    return new AuditQuery(where, List.of(columns), weight);
  }

  /** Returns this query with each record multiplied by that weight. */
  public AuditQuery weight(String product) {
    return new AuditQuery(where, groupBy, product);
  }

  StatedQuery stated() {
    return new StatedQuery(where, groupBy, weight);
  }
}
