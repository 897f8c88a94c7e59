package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Sides;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sums that a query wants of the records of one table, or of a join of several.
 *
 * @param keys the types of the clear values that name a group
 * @param inputs the clear expressions that the measures' clear factors refer to
 * @param merged true to add up the records of one key, and false to give each on its own
 * @param safeguards present if a rule applies
 */
public record TableFragment(
    List<ValueType> keys,
    List<Polynomial> measures,
    List<ClearInput> inputs,
    boolean merged,
    @Nullable Safeguards safeguards) {

  /** One of the {@link Sides}, with the files that its selected records are in. */
  public record Side(Snapshot table, List<DataFile> files) {}

  /** Returns the measures with enough primes for a fragment of at most that many records. */
  List<Measure> measuresOver(Columns columns, long records) {
    return measures.stream()
        .map(polynomial -> Measure.of(polynomial, columns, inputs, merged ? records : 1))
        .toList();
  }

  List<Polynomial> polynomials() {
    return Safeguards.withCounts(measures, safeguards);
  }
}
