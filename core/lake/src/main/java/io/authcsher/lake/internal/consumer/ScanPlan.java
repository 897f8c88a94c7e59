package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.internal.consumer.arrange.Picks;
import io.authcsher.lake.internal.consumer.arrange.Wanted;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.encoding.Encoding;
import io.authcsher.lake.internal.format.Column;
import io.authcsher.lake.internal.format.Table;
import io.authcsher.lake.internal.value.Lineage;
import io.authcsher.lake.internal.wire.Target;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that the tasks of one read of a view must agree on. It holds no key.
 *
 * @param targets one for CKKS, or one for each prime of an exact read
 * @param columns the ids of the columns of a row, in order
 * @param encodings for each protected one, those of all files of the scan
 * @param groupBy the columns in which all records of a row are equal
 * @param sums true for partial sums, false for blocks
 */
public record ScanPlan(
    Table table,
    List<Target> targets,
    List<Integer> columns,
    Map<Integer, Set<Encoding>> encodings,
    List<Integer> groupBy,
    @Nullable Picks picks,
    boolean sums) {

  /** The targets differ only in their primes. */
  Target target() {
    return targets.get(0);
  }

  /** Returns each protected column's values, and its presence if any record can be NULL. */
  List<Factor> measures() {
    List<Factor> measures = new ArrayList<>();
    for (int column : columns) {
      Set<Encoding> stored = encodings.get(column);
      if (stored != null) {
        measures.add(Factor.of(Factor.Kind.VALUE, column));
        if (wasAdded(column) || stored.stream().anyMatch(Encoding::nullable)) {
          measures.add(Factor.of(Factor.Kind.PRESENT, column));
        }
      }
    }
    return measures;
  }

  List<Measure> exactMeasures() {
    return measures().stream()
        .map(
            factor ->
                Measure.of(Polynomial.of(factor), new Columns(encodings), List.of(), 1)
                    .withPrimes(targets.size()))
        .toList();
  }

  Wanted wanted() {
    return new Wanted(
        table,
        picks,
        groupBy,
        columns.stream()
            .filter(
                id ->
                    table.schema().column(id).role() == Column.Role.CLEAR && !groupBy.contains(id))
            .toList());
  }

  Lineage lineage(int column, Set<UUID> seals) {
    if (seals.isEmpty() && !wasAdded(column)) {
      throw new IllegalStateException("every retrieved value depends on a seal");
    }
    return new Lineage(target().application(), target().key(), target().isExact(), seals);
  }

  /** Its records in files from before it was added are NULL, and no keeper has a part in that. */
  private boolean wasAdded(int column) {
    return table.schema().column(column).added();
  }
}
