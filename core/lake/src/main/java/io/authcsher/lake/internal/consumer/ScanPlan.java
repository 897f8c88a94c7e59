package io.authcsher.lake.internal.consumer;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.consumer.arrange.Load;
import io.authcsher.lake.internal.consumer.arrange.Picks;
import io.authcsher.lake.internal.consumer.arrange.Wanted;
import io.authcsher.lake.internal.consumer.evaluate.Chunks;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.protocol.value.Lineage;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Table;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Holds all that the tasks of one read of a view must agree on. It holds no key.
 *
 * @param parts what is retrieved under each scheme that any column needs, with CKKS first
 * @param twins true if the read named no precision
 * @param slots the most records in a row of a pass
 * @param columns the ids of the columns of a row, in order
 * @param encodings for each protected one, those of all files of the scan
 * @param groupBy the columns in which all records of a row are equal
 * @param sums true for partial sums, false for blocks
 */
public record ScanPlan(
    Table table,
    String application,
    List<Part> parts,
    boolean twins,
    int slots,
    List<Integer> columns,
    Map<Integer, Set<Encoding>> encodings,
    List<Integer> groupBy,
    @Nullable Picks picks,
    boolean sums) {

  /**
   * The columns that are retrieved under one scheme.
   *
   * @param ciphertexts for each column's id, how many its values take: one under CKKS, and one for
   *     each prime under BGV
   */
  public record Part(Target target, Map<Integer, Integer> ciphertexts) {}

  /** Returns the values of a part's columns, and the presence of each that can be NULL. */
  List<Factor> measures(Part part) {
    return measuresOf(columns.stream().filter(part.ciphertexts()::containsKey).toList());
  }

  List<Measure> exactMeasures(Part part) {
    return measures(part).stream()
        .map(factor -> exactly(factor).withPrimes(ciphertextsOf(factor, part)))
        .map(Fractions::of)
        .toList();
  }

  /** A twin's presence is only ever counted, which one prime suffices for. */
  int ciphertextsOf(Factor measure, Part part) {
    return twins && measure.kind() == Factor.Kind.PRESENT
        ? 1
        : requireNonNull(part.ciphertexts().get(measure.source()));
  }

  /** Returns the most that a pass is asked for. Blocks depend on it, so it ignores the parts. */
  Load load() {
    List<Measure> measures =
        parts.size() == 1 && parts.get(0).target().isExact() && (sums || !twins)
            ? exactMeasures(parts.get(0))
            : measuresOf(columns).stream().map(this::exactly).toList();
    return Chunks.loadOf(measures, stored(), 0);
  }

  Columns stored() {
    return Columns.of(table.schema(), encodings);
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

  Lineage lineage(Target target, int column, Set<UUID> seals) {
    if (seals.isEmpty() && !wasAdded(column)) {
      throw new IllegalStateException("every retrieved value depends on a seal");
    }
    return new Lineage(target.application(), target.key(), target.isExact(), seals);
  }

  private List<Factor> measuresOf(List<Integer> ids) {
    List<Factor> measures = new ArrayList<>();
    for (int column : ids) {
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

  private Measure exactly(Factor factor) {
    return Measure.of(Polynomial.of(factor), stored(), List.of(), 1);
  }

  /**
   * Returns true for a column that was added later. It is NULL in older files, which takes nothing
   * from the keeper.
   */
  private boolean wasAdded(int column) {
    return table.schema().column(column).added();
  }
}
