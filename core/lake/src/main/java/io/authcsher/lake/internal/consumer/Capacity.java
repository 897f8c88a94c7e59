package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.internal.consumer.evaluate.Chunks;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Sides;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells from the table's log alone whether the engine can make a fragment's comparisons. A query is
 * cut by that, before any work, so it must allow for whatever the job may find.
 */
public final class Capacity {

  private Capacity() {}

  /**
   * Returns if the measures fit.
   *
   * @param records the most that the job may find, counting repeats
   * @param tasks the most that the job may have
   * @throws Refusal naming the compared columns, the limit and a way around it
   */
  public static void require(
      List<TableFragment.Side> sides, TableFragment fragment, long records, int tasks) {
    List<Factor> comparisons = comparisonsOf(fragment.measures()).toList();
    if (comparisons.isEmpty()) {
      return;
    }
    List<Columns> stored = new ArrayList<>();
    for (TableFragment.Side side : sides) {
      stored.add(
          Columns.of(
              side.table(),
              side.files(),
              Polynomial.columnsOf(fragment.measures(), stored.size())));
    }
    Columns columns = Columns.joined(stored);
    Optional<Refusal> unlike = incomparable(sides, fragment.measures(), columns);
    if (unlike.isPresent()) {
      throw unlike.get();
    }
    if (lacksBins(fragment, columns)) {
      // The job refuses that in any case, and names the producers who can mend it.
      return;
    }
    List<Measure> measures = fragment.measuresOver(columns, records);
    if (!measures.stream().allMatch(measure -> Chunks.fitsInMemory(measure, columns))) {
      throw refusal(
          sides,
          comparisons,
          "one sum takes more comparisons than fit in memory",
          "Test ranges in place of single values, or declare categories or buckets.");
    }
    int ringSize = 1 << FragmentPlanner.MAX_RING_BITS_OF_COMPARISONS;
    double coefficients =
        new FragmentVolume(sides, fragment, measures, columns, records, tasks)
            .coefficients(ringSize);
    if (Sizing.standard(measures, columns, ringSize, coefficients).isEmpty()) {
      throw refusal(
          sides,
          comparisons,
          "one sum joins more comparisons of wide columns than the deepest key holds",
          "Test fewer columns at once, or write the table with buckets, with narrower bounds, or"
              + " with fewer decimal places in the option 'scale.COLUMN'.");
    }
  }

  /** Returns why some file's digits do not allow a comparison of two columns. */
  static Optional<Refusal> incomparable(
      List<TableFragment.Side> sides, List<Polynomial> measures, Columns columns) {
    return comparisonsOf(measures)
        .filter(factor -> factor.columns().count() == 2)
        .filter(
            factor ->
                !sides.get(Sides.sideOf(factor.source())).files().stream()
                    .allMatch(file -> columns.canCompare(factor, file)))
        .findFirst()
        .map(
            factor ->
                refusal(
                    sides,
                    List.of(factor),
                    "the two are stored with different decimal places, or with different bounds"
                        + " that are too wide or too far apart",
                    "Write both with the same type, and the same options 'bounds.COLUMN' and"
                        + " 'scale.COLUMN'."));
  }

  private static Stream<Factor> comparisonsOf(List<Polynomial> measures) {
    return measures.stream().flatMap(Polynomial::factors).filter(Factor::isComparison).distinct();
  }

  private static boolean lacksBins(TableFragment fragment, Columns columns) {
    return fragment.measures().stream()
        .flatMap(Polynomial::factors)
        .filter(factor -> factor.kind() == Factor.Kind.BIN)
        .anyMatch(
            factor ->
                columns.of(factor.source()).stream()
                    .anyMatch(encoding -> columns.indicators(factor, encoding).isEmpty()));
  }

  private static Refusal refusal(
      List<TableFragment.Side> sides, List<Factor> comparisons, String cause, String remedy) {
    return Refusal.of(
        comparisons.stream()
            .flatMap(Factor::columns)
            .distinct()
            .map(
                id ->
                    sides.get(Sides.sideOf(id)).table().schema().column(Sides.idInTable(id)).name())
            .collect(Collectors.joining(", ", "comparing ", "")),
        cause,
        remedy);
  }
}
