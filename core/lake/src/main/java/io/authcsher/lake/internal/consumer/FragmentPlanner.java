package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.consumer.arrange.Batcher;
import io.authcsher.lake.internal.consumer.evaluate.Chunks;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.release.BlindedBatch;
import io.authcsher.lake.internal.consumer.release.Flooding;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Sides;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses a fragment's primes, limbs and key from the bounds and the number of records. */
record FragmentPlanner(Permission permission, KeyChooser keys) {
  private static final int MAX_RING_BITS = 16;
  // A key for the next ring takes over a gigabyte in every task.
  static final int MAX_RING_BITS_OF_COMPARISONS = 15;
  // Only the widest tables and the longest keys fill a batch with less than these.
  private static final double FILES_PER_BATCH = 64;
  private static final double STORED_PER_BATCH = 1 << 18;

  /** The records are at most that many, counting repeats, and come to that many tasks. */
  FragmentPlan plan(
      List<TableFragment.Side> sides, TableFragment fragment, long records, int tasks) {
    List<Columns> admitted = new ArrayList<>();
    Safeguards safeguards = fragment.safeguards();
    for (TableFragment.Side side : sides) {
      List<Integer> used = TableFragment.columnsOf(fragment.polynomials(), admitted.size());
      Columns read = permission.admit(side.table(), side.files(), used);
      if (safeguards == null) {
        permission.requireRecords(permission.usesOf(side.table(), side.files(), used));
      }
      // The size of the noise shows the bounds. Those of a few chosen files could tell of a person.
      boolean noised = safeguards != null && safeguards.privacy() != null;
      admitted.add(noised ? Columns.of(side.table(), side.table().files(), used) : read);
    }
    Columns columns = Columns.joined(admitted);
    requireBins(sides, fragment, columns);
    Capacity.incomparable(sides, fragment.polynomials(), columns)
        .ifPresent(
            refusal -> {
              throw new InvalidInputException(String.valueOf(refusal.getMessage()));
            });
    List<Measure> asked =
        fragment.measures().stream()
            .map(
                polynomial ->
                    Measure.of(
                        polynomial, columns, fragment.inputs(), fragment.merged() ? records : 1))
            .toList();
    VeilPlanner veiling =
        safeguards == null
            ? null
            : new VeilPlanner(safeguards, fragment.inputs(), columns, asked, records);
    List<Measure> measures = veiling == null ? asked : veiling.measures();
    Target target = null;
    List<List<Integer>> chunks = List.of();
    if (measures.stream().anyMatch(Measure::isEncrypted)) {
      double batches = batchesOf(sides, fragment, measures, records, tasks);
      int ringBits = Planner.MIN_RING_BITS;
      for (; target == null; ringBits++) {
        if (ringBits > MAX_RING_BITS) {
          throw new InvalidInputException(
              "The query multiplies too many protected columns for any secure key. Simplify it.");
        }
        // Every batch may end in a row that is nearly empty.
        target =
            targetOn(
                ringBits,
                measures,
                columns,
                (double) records + Math.scalb(batches, ringBits),
                veiling != null);
      }
      chunks = Chunks.of(measures, columns, 1 << (ringBits - 1));
    }
    return new FragmentPlan(
        sides.stream().map(side -> side.table().table()).toList(),
        target,
        columns,
        fragment.inputs(),
        measures,
        chunks,
        new Listing(
            fragment.keys(),
            IntStream.range(0, measures.size())
                .mapToObj(
                    at -> listed(measures.get(at), veiling == null ? 0 : veiling.marginOf(at)))
                .toList(),
            target == null ? null : target.key(),
            records,
            fragment.merged(),
            veiling == null ? List.of() : veiling.cohorts()),
        veiling == null ? null : veiling.veil());
  }

  private static Listing.Sum listed(Measure measure, double margin) {
    return new Listing.Sum(
        measure.decimals(),
        measure.binaryPlaces(),
        measure.primes(),
        measure.isEncrypted(),
        margin);
  }

  /** Only its producer can give a file the bits of an edge that was added after it. */
  private static void requireBins(
      List<TableFragment.Side> sides, TableFragment fragment, Columns columns) {
    for (Factor factor :
        fragment.polynomials().stream()
            .flatMap(Polynomial::factors)
            .filter(factor -> factor.kind() == Factor.Kind.BIN)
            .distinct()
            .toList()) {
      TableFragment.Side side = sides.get(Sides.sideOf(factor.source()));
      int id = Sides.idInTable(factor.source());
      Set<Encoding> unfit = new HashSet<>(columns.of(factor.source()));
      unfit.removeIf(encoding -> columns.indicators(factor, encoding).isPresent());
      if (!unfit.isEmpty()) {
        throw new InvalidInputException(
            "The query needs bucket edges or categories of column %s that are newer than records of producer %s. Ask it to run 'authcsher rewrite'."
                .formatted(
                    quote(side.table().schema().column(id).name()),
                    quoteAll(
                        side.files().stream()
                            .filter(file -> unfit.contains(file.encodings().get(id)))
                            .map(DataFile::producer)
                            .distinct()
                            .toList())));
      }
    }
  }

  /** Returns null if the ring is too small, or if the application's key is on a larger one. */
  private @Nullable Target targetOn(
      int ringBits, List<Measure> measures, Columns columns, double slots, boolean ruled) {
    OptionalInt limbs = Flooding.limbsFor(measures, columns, ringBits, slots);
    if (limbs.isEmpty()
        && ringBits == MAX_RING_BITS_OF_COMPARISONS
        && measures.stream().anyMatch(measure -> !measure.comparisons().isEmpty())) {
      throw new InvalidInputException(
          "The query joins too many comparisons of wide protected columns for the application's"
              + " key. Test fewer columns at once, or write the table with buckets, with narrower"
              + " bounds, or with fewer decimal places in the option 'scale.COLUMN'.");
    }
    if (limbs.isEmpty()) {
      return null;
    }
    int depth = Planner.depthOf(limbs.getAsInt());
    KeyInfo key =
        ruled
            ? keys.issuedKeyFor(permission.application(), depth, ringBits)
            : keys.keyFor(permission.application(), depth, ringBits);
    return key.ringBits() > ringBits
        ? null
        : new Target(key.application(), key.id(), limbs.getAsInt(), 0).under(0);
  }

  /** Returns a generous count of batches, with a term for each limit that can end one. */
  static double batchesOf(
      List<TableFragment.Side> sides,
      TableFragment fragment,
      List<Measure> measures,
      long records,
      int tasks) {
    List<DataFile> files = sides.get(0).files();
    // In a join, each combination of stripes may be a batch.
    double combinations =
        sides.size() == 1
            ? 0
            : sides.stream()
                .mapToDouble(FragmentPlanner::stripesOf)
                .reduce(1, (a, b) -> a * (b + 1));
    double stored = (double) files.stream().mapToLong(DataFile::records).sum();
    boolean oneGroup = fragment.merged() && fragment.keys().isEmpty();
    return tasks
        + Math.min(combinations, (double) records)
        + files.size() / FILES_PER_BATCH
        + Math.max(stored, (double) records) / STORED_PER_BATCH
        + (double) records / Batcher.maxEntries(fragment.inputs())
        + (oneGroup ? 0 : (double) records / BlindedBatch.maxGroups(measures));
  }

  private static double stripesOf(TableFragment.Side side) {
    return side.files().stream()
        .mapToDouble(file -> Math.ceil((double) file.records() / file.geometry().stripeRecords()))
        .sum();
  }
}
