package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Context;
import io.authcsher.he.Engine;
import io.authcsher.he.PublicKey;
import io.authcsher.he.Reconstruction;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Row;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.Truth;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.lower.Factor;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Evaluates under CKKS. Each measure is a column's top digit, or its presence. */
public final class ApproximateEvaluation implements Evaluation {
  /** A digit x of range M stands for {@code base + span * x / M}. */
  private record Affine(double base, double span, double low, double high, double truncation) {}

  private static final Affine ABSENT = new Affine(0, 0, 0, 0, 0);

  private final Target target;
  private final int slots;
  private final List<DigitId> digits;
  private final List<Bounds> shapes;
  private final Loops loops;

  public ApproximateEvaluation(
      Target target, PublicKey key, Engine engine, Columns columns, List<Factor> measures) {
    this.target = target;
    this.slots = target.slots(key.context());
    this.digits = measures.stream().map(measure -> columns.digits(measure).get(0)).toList();
    this.shapes =
        measures.stream().map(measure -> shapeOf(measure, columns, key.context())).toList();
    this.loops = new Loops(key, target.limbs(), engine);
  }

  /** Returns the bounds of one record's number. */
  public static Bounds shapeOf(Factor measure, Columns columns, Context context) {
    DigitId digit = columns.digits(measure).get(0);
    double span = 0;
    double low = 0;
    double high = 0;
    double error = 0;
    for (Encoding encoding : columns.of(digit.column())) {
      Affine affine = affine(digit, encoding);
      span = Math.max(span, affine.span());
      low = Math.min(low, affine.low());
      high = Math.max(high, affine.high());
      error = Math.max(error, Planner.PROMISE * affine.span() + affine.truncation());
    }
    double unit = Bounds.unitFor(Math.max(span / 4, Math.max(-low, high)));
    double noise = Bounds.slotNoise(context) * unit;
    return new Bounds(
        unit, low, high, error + noise, noise, Truth.of(0, columns.decimals(measure)));
  }

  @Override
  public List<Target> targets() {
    return List.of(target);
  }

  @Override
  public Map<DigitId, Integer> digits(Pass pass) {
    Map<DigitId, Integer> stored = new LinkedHashMap<>();
    digits.stream()
        .filter(digit -> Columns.isStored(digit, pass))
        .forEach(digit -> stored.put(digit, 1));
    return stored;
  }

  @Override
  public Accumulator start() {
    return new Sums();
  }

  @Override
  public int loopsPerAccumulator() {
    return digits.size();
  }

  @Override
  public void close() {
    loops.close();
  }

  private final class Sums implements Accumulator {
    private final List<Reconstruction> sums = digits.stream().map(digit -> loops.borrow()).toList();
    private final Set<UUID> seals = new HashSet<>();

    @Override
    public void add(Pass pass, Row row, BitSet live, Pairs pairs, boolean again) {
      for (int measure = 0; measure < digits.size(); measure++) {
        DigitId digit = digits.get(measure);
        Affine[] affines =
            pass.encodingsOf(digit.column()).stream()
                .map(encoding -> encoding == null ? ABSENT : affine(digit, encoding))
                .toArray(Affine[]::new);
        if (pairs.has(row.index(), digit)) {
          Pairs.Pair pair = pairs.receive(row.index(), digit, 0, again);
          seals.add(pair.seal());
          addShares(measure, affines, row, live, pair);
        } else {
          addKnown(measure, affines, row, live);
        }
      }
    }

    @Override
    public Set<UUID> seals() {
      return seals;
    }

    @Override
    public EncryptedVector take(int measure) {
      try (Ciphertext sum = loops.finish(sums.get(measure))) {
        return new EncryptedVector(shapes.get(measure), List.of(sum.toBytes()));
      }
    }

    private void addShares(int measure, Affine[] affines, Row row, BitSet live, Pairs.Pair pair) {
      double unit = shapes.get(measure).unit();
      double widest = Arrays.stream(affines).mapToDouble(Affine::span).max().orElseThrow();
      double[] signs = new double[slots];
      double[] offsets = new double[slots];
      int[] files = row.filesOf(digits.get(measure).column());
      for (int slot = live.nextSetBit(0); slot >= 0; slot = live.nextSetBit(slot + 1)) {
        Affine affine = affines[files[slot]];
        signs[slot] = affine.span() / widest * pair.masks().sign(slot);
        offsets[slot] = (affine.base() + affine.span() * (1 - pair.masks().fraction(slot))) / unit;
      }
      sums.get(measure).add(pair.wire().bytes(), signs, widest / unit, offsets);
    }

    /**
     * Adds the constant that stands for a digit which the files do not store, because they have no
     * NULLs or are older than the column.
     */
    private void addKnown(int measure, Affine[] affines, Row row, BitSet live) {
      double unit = shapes.get(measure).unit();
      double[] offsets = new double[slots];
      int[] files = row.filesOf(digits.get(measure).column());
      live.stream().forEach(slot -> offsets[slot] = affines[files[slot]].base() / unit);
      sums.get(measure).add(loops.zeroPair(), new double[slots], 1, offsets);
    }
  }

  private static Affine affine(DigitId digit, Encoding encoding) {
    if (digit.digit() == Encoding.PRESENCE) {
      return encoding.nullable() ? new Affine(0, 2, 0, 1, 0) : new Affine(1, 0, 0, 1, 0);
    }
    return new Affine(
        encoding.base(),
        encoding.span(),
        encoding.inUnits(encoding.min()).doubleValue(),
        encoding.inUnits(encoding.max()).doubleValue(),
        encoding.truncation());
  }
}
