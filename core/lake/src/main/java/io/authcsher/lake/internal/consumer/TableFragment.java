package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Sides;
import java.util.List;
import java.util.stream.Stream;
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

  /** Returns the measures, and the counts that their safeguards add. */
  public static List<Polynomial> withCounts(
      List<Polynomial> measures, @Nullable Safeguards safeguards) {
    return Stream.concat(
            measures.stream(), Stream.ofNullable(safeguards).flatMap(Safeguards::counts))
        .toList();
  }

  List<Polynomial> polynomials() {
    return withCounts(measures, safeguards);
  }

  /** Returns the ids, in their table, of one side's protected columns that the measures use. */
  public static List<Integer> columnsOf(List<Polynomial> measures, int side) {
    return measures.stream()
        .flatMap(Polynomial::factors)
        .flatMap(Factor::columns)
        .filter(column -> Sides.sideOf(column) == side)
        .map(Sides::idInTable)
        .distinct()
        .toList();
  }
}
