package io.authcsher.audit;

import io.authcsher.lake.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says what a receipt was verified to hold.
 *
 * @param dataset the id that the owner's write returned
 * @param groupBy the columns that the query groups by
 * @param columns the protected columns
 */
public record Totals(
    UUID dataset, Instant written, List<Field> groupBy, List<String> columns, List<Group> groups) {
  /**
   * Describes the records that agree in the columns that are grouped by.
   *
   * @param key their values in those columns
   * @param sums by protected column, in order: exact, with NULL counted as zero. It is empty unless
   *     the owner opened the receipt.
   */
  public record Group(List<@Nullable Object> key, long count, Map<String, BigDecimal> sums) {}
}
