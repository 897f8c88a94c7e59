package io.authcsher.spark.internal.compile.remainder;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.application.VerifiedResult;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.NoisedRow;
import io.authcsher.query.plan.OpenedRow;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Wire;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/** Turns an input's opened rows of keys and exact sums into the typed rows of a leaf. */
record LeafRows(Relation.Opened leaf, List<VerifiedResult.Input> inputs) {
  /** Checks that the query has the leaf's input, with the keys that the leaf reads. */
  void requireListed() {
    Wire.require(leaf.fragment() < inputs.size());
    List<ValueType> keys = inputs.get(leaf.fragment()).keys();
    Wire.require(keys.size() == leaf.keys());
    for (List<Reading> variant : leaf.variants()) {
      for (int at = 0; at < variant.size(); at++) {
        Wire.require(
            !(variant.get(at) instanceof Reading.Key key)
                || keys.get(key.position())
                    .equals(CatalystTypes.toLake(leaf.columns().get(at).type())));
      }
    }
  }

  void read(Iterator<@Nullable Object[]> opened, Consumer<InternalRow> sink) {
    List<ValueType> types =
        leaf.columns().stream().map(column -> CatalystTypes.toLake(column.type())).toList();
    if (!opened.hasNext() && leaf.neverEmpty()) {
      readRow(types, new Object[leaf.keys()], OpenedRow.EMPTY, sink);
    }
    opened.forEachRemaining(
        cells -> readRow(types, cells, new OpenedRow(at -> sumIn(cells, at)), sink));
  }

  private BigDecimal sumIn(@Nullable Object[] cells, int measure) {
    Wire.require(measure < cells.length - leaf.keys());
    return (BigDecimal) requireNonNull(cells[leaf.keys() + measure]);
  }

  private double marginOf(int measure) {
    List<Double> margins = inputs.get(leaf.fragment()).margins();
    Wire.require(measure < margins.size());
    return margins.get(measure);
  }

  private void readRow(
      List<ValueType> types, @Nullable Object[] cells, OpenedRow sums, Consumer<InternalRow> sink) {
    for (List<Reading> variant : leaf.variants()) {
      @Nullable Object[] values = new Object[variant.size()];
      for (int at = 0; at < values.length; at++) {
        Column column = leaf.columns().get(at);
        if (variant.get(at) instanceof Reading.Key key) {
          values[at] = SparkTypes.toInternal(cells[key.position()], types.get(at));
        } else if (variant.get(at) instanceof Reading.Margin margin) {
          values[at] = new NoisedRow(sums, this::marginOf).marginOf(margin.of());
        } else {
          values[at] = CatalystTypes.toInternal(sums.read(variant.get(at), column), column.type());
        }
      }
      sink.accept(new GenericInternalRow(values));
    }
  }
}
