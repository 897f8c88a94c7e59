package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import java.util.List;

/**
 * The sums that a query wants of one table's records.
 *
 * @param keys the types of the clear values that name a group
 * @param inputs the clear expressions that the measures' clear factors refer to
 * @param merged true to add up the records of one key, and false to give each on its own
 */
public record Fragment(
    List<ValueType> keys, List<Polynomial> measures, List<ClearInput> inputs, boolean merged) {

  /** Returns the ids of the protected columns that the measures use. */
  public static List<Integer> columnsOf(List<Polynomial> measures) {
    return measures.stream()
        .flatMap(Polynomial::factors)
        .flatMap(Factor::columns)
        .distinct()
        .toList();
  }
}
