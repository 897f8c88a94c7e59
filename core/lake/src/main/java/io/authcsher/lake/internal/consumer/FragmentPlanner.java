package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.he.Primes;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.consumer.evaluate.Chunks;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Chooses a fragment's primes, limbs and key from the bounds and the number of records. */
record FragmentPlanner(Permission permission, KeyChooser keys) {
  private static final int MAX_RING_BITS = 16;
  // A key for the next ring takes over a gigabyte in every task.
  static final int MAX_RING_BITS_OF_COMPARISONS = 15;

  private record Keyed(Sizing sizing, KeyInfo key) {
    Target target() {
      long modulus = sizing.model().primes().get(0).modulus();
      return new Target(key.application(), key.id(), sizing.limbs(), modulus);
    }
  }

  /** Plans a fragment that has at most that many records, counting repeats, and that many tasks. */
  FragmentPlan plan(
      List<TableFragment.Side> sides, TableFragment fragment, long records, int tasks) {
    List<Columns> admitted = new ArrayList<>();
    Safeguards safeguards = fragment.safeguards();
    for (TableFragment.Side side : sides) {
      List<Integer> used = Polynomial.columnsOf(fragment.polynomials(), admitted.size());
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
    List<Measure> asked = fragment.measuresOver(columns, records);
    VeilPlanner veiling =
        safeguards == null
            ? null
            : new VeilPlanner(safeguards, fragment.inputs(), columns, asked, records);
    List<Measure> standard = veiling == null ? asked : veiling.measures();
    Keyed keyed =
        standard.stream().anyMatch(Measure::isEncrypted)
            ? keyedFor(sides, fragment, standard, columns, records, tasks)
            : null;
    Target target = keyed == null ? null : keyed.target();
    List<Measure> measures = keyed == null ? standard : keyed.sizing().measures();
    List<List<Integer>> chunks =
        keyed == null ? List.of() : Chunks.of(measures, columns, keyed.sizing().model());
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
            target == null ? Primes.STANDARD : target.primes(),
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

  private Keyed keyedFor(
      List<TableFragment.Side> sides,
      TableFragment fragment,
      List<Measure> measures,
      Columns columns,
      long records,
      int tasks) {
    // The labels of a rule's locks take their strength from the standard primes.
    boolean ruled = fragment.safeguards() != null;
    FragmentVolume volume = new FragmentVolume(sides, fragment, measures, columns, records, tasks);
    long summed = fragment.merged() ? records : 1;
    for (int ringBits = Planner.MIN_RING_BITS; ringBits <= MAX_RING_BITS; ringBits++) {
      int ringSize = 1 << ringBits;
      double coefficients = volume.coefficients(ringSize);
      Optional<Sizing> sizing =
          ruled
              ? Sizing.standard(measures, columns, ringSize, coefficients)
              : preferred(Sizing.all(measures, columns, ringSize, coefficients, summed));
      if (sizing.isPresent()) {
        int depth = Planner.depthOf(sizing.get().limbs());
        KeyInfo key =
            ruled
                ? keys.issuedKeyFor(permission.application(), depth, ringBits)
                : keys.keyFor(permission.application(), depth, ringBits);
        // A key on a larger ring has more noise, so the sizing is done again for that ring.
        if (key.ringBits() == ringBits) {
          return new Keyed(sizing.get(), key);
        }
      } else if (ringBits == MAX_RING_BITS_OF_COMPARISONS
          && measures.stream().anyMatch(measure -> !measure.comparisons().isEmpty())) {
        throw new InvalidInputException(
            "The query joins too many comparisons of wide protected columns for the application's"
                + " key. Test fewer columns at once, or write the table with buckets, with narrower"
                + " bounds, or with fewer decimal places in the option 'scale.COLUMN'.");
      }
    }
    throw new InvalidInputException(
        "The query multiplies too many protected columns for any secure key. Simplify it.");
  }

  /**
   * Prefers a sizing that an existing key fits, since a little more traffic is better than asking
   * the application for a deeper key.
   */
  private Optional<Sizing> preferred(List<Sizing> cheapestFirst) {
    List<KeyInfo> held = keys.applications().keys(permission.application());
    return cheapestFirst.stream()
        .filter(sizing -> held.stream().anyMatch(sizing::fits))
        .findFirst()
        .or(() -> cheapestFirst.stream().findFirst());
  }
}
