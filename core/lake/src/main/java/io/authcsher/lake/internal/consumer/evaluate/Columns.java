package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.plan.Sides;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Holds what a plan knows of the protected columns that it reads. Files may differ in their
 * encodings.
 *
 * @param encodings for each column's id, the encodings of all files that are read
 * @param edgeRanks for the id of each column with buckets, its edges' ranks by size
 */
public record Columns(
    Map<Integer, Set<Encoding>> encodings, Map<Integer, List<Integer>> edgeRanks) {
  /** Returns those of the columns that are protected, as some of a table's files store them. */
  public static Columns of(Snapshot snapshot, List<DataFile> files, List<Integer> columns) {
    Map<Integer, Set<Encoding>> encodings = new TreeMap<>();
    for (int id : columns) {
      Encoding usual = snapshot.schema().column(id).encoding();
      if (usual != null) {
        Set<Encoding> stored = Set.copyOf(Snapshot.encodingsOf(id, files));
        encodings.put(id, stored.isEmpty() ? Set.of(usual) : stored);
      }
    }
    return of(snapshot.schema(), encodings);
  }

  public static Columns of(Schema schema, Map<Integer, Set<Encoding>> encodings) {
    Map<Integer, List<Integer>> ranks = new TreeMap<>();
    for (int id : encodings.keySet()) {
      Bins bins = schema.column(id).bins();
      if (bins != null && bins.buckets()) {
        ranks.put(id, bins.ranks(schema.column(id).type()));
      }
    }
    return new Columns(encodings, ranks);
  }

  /** Returns the columns of all sides, under their ids among the {@link Sides}. */
  public static Columns joined(List<Columns> sides) {
    Columns all = new Columns(new TreeMap<>(), new TreeMap<>());
    for (int at = 0; at < sides.size(); at++) {
      int side = at;
      sides
          .get(side)
          .encodings
          .forEach((id, own) -> all.encodings.put(Sides.column(side, id), own));
      sides
          .get(side)
          .edgeRanks
          .forEach((id, own) -> all.edgeRanks.put(Sides.column(side, id), own));
    }
    return all;
  }

  /** Returns the indicators that add up to a bin factor in files of that encoding, if any do. */
  public Optional<BitSet> indicators(Factor factor, Encoding encoding) {
    return Indicators.of(factor.bins(), edgeRanks.get(factor.source()), encoding.indicators());
  }

  public Set<Encoding> of(int column) {
    return requireNonNull(encodings.get(column));
  }

  /** Returns the decimal places at which a factor is an integer in every file. */
  public int decimals(Factor factor) {
    return factor.kind() != Factor.Kind.VALUE
        ? 0
        : of(factor.source()).stream().mapToInt(Encoding::scale).max().orElseThrow();
  }

  /** Returns the most that a factor can be in size, as an integer at its decimal places. */
  double magnitude(Factor factor) {
    if (factor.kind() != Factor.Kind.VALUE) {
      return 1;
    }
    return of(factor.source()).stream()
        .map(encoding -> encoding.inUnits(encoding.min().abs().max(encoding.max().abs())))
        .mapToDouble(size -> size.scaleByPowerOfTen(decimals(factor)).doubleValue())
        .max()
        .orElseThrow();
  }

  /** Returns the digits that a factor is made of, in any of the files. */
  List<DigitId> digits(Factor factor) {
    if (factor.isComparison()) {
      return bitsOf(factor).stream().flatMap(bits -> bits.digits().stream()).toList();
    }
    IntStream digits =
        switch (factor.kind()) {
          case BIN -> indicatorsInAnyFile(factor).stream().map(Encoding::indicator);
          case PRESENT -> IntStream.of(Encoding.PRESENCE);
          case VALUE, TRUE ->
              IntStream.range(
                  0, of(factor.source()).stream().mapToInt(Encoding::valueDigits).max().orElse(0));
          case BELOW, CLEAR, FLAG ->
              throw new IllegalArgumentException("a clear factor has no digit");
        };
    return digits.mapToObj(digit -> new DigitId(factor.source(), digit)).toList();
  }

  /** Returns the bits that a comparison needs, from the most significant digit down. */
  List<DigitBits> bitsOf(Factor comparison) {
    List<Integer> compared = comparison.columns().toList();
    int digits =
        compared.stream()
            .flatMap(id -> of(id).stream())
            .mapToInt(Encoding::valueDigits)
            .max()
            .orElseThrow();
    List<DigitBits> all = new ArrayList<>();
    for (int digit = 0; digit < digits; digit++) {
      DigitId own = new DigitId(compared.get(0), digit);
      DigitId minus = compared.size() == 1 ? null : new DigitId(compared.get(1), digit);
      int width = Math.max(bits(own), minus == null ? 0 : bits(minus));
      all.add(new DigitBits(own, minus, width + width % 2));
    }
    return all;
  }

  /** Returns true if a file's digits allow a comparison of two columns. */
  public boolean canCompare(Factor comparison, DataFile file) {
    List<Encoding> stored =
        comparison
            .columns()
            .map(Sides::idInTable)
            .map(file.encodings()::get)
            .filter(Objects::nonNull)
            .toList();
    return stored.size() < 2
        || stored.get(0).hasDigitsOf(stored.get(1))
        || (hasOneDigit(comparison) && stored.get(0).isNear(stored.get(1)));
  }

  /** Returns true if it compares two columns of which one may be narrower in some file. */
  boolean isUneven(Factor comparison) {
    return comparison.columns().count() == 2
        && hasOneDigit(comparison)
        && encodingsOf(comparison).map(Encoding::width).distinct().count() > 1;
  }

  private boolean hasOneDigit(Factor comparison) {
    return encodingsOf(comparison).allMatch(encoding -> encoding.valueDigits() == 1);
  }

  private Stream<Encoding> encodingsOf(Factor comparison) {
    return comparison.columns().flatMap(id -> of(id).stream());
  }

  /** Returns the size of the digit in the files where it is widest. */
  int bits(DigitId digit) {
    return of(digit.column()).stream()
        .mapToInt(encoding -> encoding.bits(digit.digit()))
        .max()
        .orElseThrow();
  }

  /** Returns true if any file of the pass stores the digit. */
  static boolean isStored(DigitId digit, Pass pass) {
    return pass.encodingsOf(digit.column()).stream()
        .anyMatch(encoding -> encoding != null && isStored(digit, encoding));
  }

  private static boolean isStored(DigitId digit, Encoding encoding) {
    return digit.digit() == Encoding.PRESENCE
        ? encoding.nullable()
        : digit.digit() < encoding.valueDigits()
            && digit.digit() > Encoding.indicator(encoding.indicators());
  }

  /** A category that no file knows yet still gets a digit, which is zero in all of them. */
  private BitSet indicatorsInAnyFile(Factor factor) {
    BitSet all = new BitSet();
    of(factor.source()).forEach(encoding -> all.or(indicators(factor, encoding).orElseThrow()));
    return all.isEmpty() ? factor.bins() : all;
  }
}
