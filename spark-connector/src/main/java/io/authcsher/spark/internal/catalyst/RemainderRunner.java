package io.authcsher.spark.internal.catalyst;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.OpenedRow;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Remainder;
import io.authcsher.query.plan.RemainderCodec;
import io.authcsher.spark.internal.SparkTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a remainder over opened rows. Spark's own expressions compute every value, but in this
 * thread, so no session or job is needed and no opened value goes to an executor.
 */
public final class RemainderRunner {
  /** Rows that are made as they are consumed, so that only a sort or a join has to hold them. */
  private record Rows(List<Column> columns, Consumer<Consumer<InternalRow>> source) {}

  private final Builtins builtins;
  private final IntFunction<Iterator<@Nullable Object[]>> fragments;

  private RemainderRunner(Builtins builtins, IntFunction<Iterator<@Nullable Object[]>> fragments) {
    this.builtins = builtins;
    this.fragments = fragments;
  }

  /** Passes on the answer's rows, given the opened rows of each fragment. */
  public static void run(
      Remainder remainder,
      IntFunction<Iterator<@Nullable Object[]>> fragments,
      Consumer<UnsafeRow> sink) {
    RemainderRunner runner = new RemainderRunner(new Builtins(remainder.dialect()), fragments);
    runner.builtins.within(
        false,
        () -> {
          runner.answer(remainder, sink);
          return remainder;
        });
  }

  private void answer(Remainder remainder, Consumer<UnsafeRow> sink) {
    Rows rows = rowsOf(remainder.rows());
    PackedRows outputs =
        packer(remainder.outputs().stream().map(Remainder.Output::expression).toList(), rows);
    rows.source.accept(row -> sink.accept(outputs.pack(row)));
  }

  private Rows rowsOf(Relation relation) {
    if (relation instanceof Relation.Opened opened) {
      return new Rows(opened.columns(), sink -> read(opened, sink));
    }
    if (relation instanceof Relation.Join join) {
      return join(rowsOf(join.left()), rowsOf(join.right()), join.conditions());
    }
    Rows input = rowsOf(((Relation.Step) relation).input());
    if (relation instanceof Relation.Sort sort) {
      return new Rows(input.columns, sink -> sort(input, sort.order(), sink));
    }
    if (relation instanceof Relation.Filter filter) {
      Expression condition = bind(filter.condition(), input);
      return keep(input, row -> Boolean.TRUE.equals(condition.eval(row)));
    }
    Relation.Limit limit = (Relation.Limit) relation;
    long[] position = {-(long) limit.skip() - 1};
    return keep(input, row -> ++position[0] >= 0 && position[0] < limit.count());
  }

  private static Rows keep(Rows input, Predicate<InternalRow> test) {
    return new Rows(
        input.columns,
        sink ->
            input.source.accept(
                row -> {
                  if (test.test(row)) {
                    sink.accept(row);
                  }
                }));
  }

  private void read(Relation.Opened opened, Consumer<InternalRow> sink) {
    List<ValueType> types =
        opened.columns().stream().map(column -> CatalystTypes.toLake(column.type())).toList();
    Iterator<@Nullable Object[]> rows = fragments.apply(opened.fragment());
    if (!rows.hasNext() && opened.neverEmpty()) {
      readRow(opened, types, new Object[0], OpenedRow.EMPTY, sink);
    }
    rows.forEachRemaining(
        cells ->
            readRow(
                opened,
                types,
                cells,
                new OpenedRow(at -> (BigDecimal) requireNonNull(cells[opened.keys() + at])),
                sink));
  }

  private static void readRow(
      Relation.Opened opened,
      List<ValueType> types,
      @Nullable Object[] cells,
      OpenedRow sums,
      Consumer<InternalRow> sink) {
    for (List<Reading> variant : opened.variants()) {
      @Nullable Object[] values = new Object[variant.size()];
      for (int at = 0; at < values.length; at++) {
        Column column = opened.columns().get(at);
        values[at] =
            variant.get(at) instanceof Reading.Key key
                ? SparkTypes.toInternal(cells[key.position()], types.get(at))
                : CatalystTypes.toInternal(sums.read(variant.get(at), column), column.type());
      }
      sink.accept(new GenericInternalRow(values));
    }
  }

  private void sort(Rows input, List<Relation.SortKey> order, Consumer<InternalRow> sink) {
    record Keyed(@Nullable Object[] keys, InternalRow row) {}
    List<Expression> keys = order.stream().map(key -> bind(key.expression(), input)).toList();
    Comparator<Keyed> comparator = Comparator.comparingInt(row -> 0);
    for (int at = 0; at < keys.size(); at++) {
      int position = at;
      Comparator<@Nullable Object> values = comparatorOf(order.get(at), keys.get(at));
      comparator =
          comparator.thenComparing((a, b) -> values.compare(a.keys[position], b.keys[position]));
    }
    PackedRows whole = packer(input.columns, input);
    List<Keyed> held = new ArrayList<>();
    input.source.accept(
        row ->
            held.add(
                new Keyed(keys.stream().map(key -> key.eval(row)).toArray(), whole.pack(row))));
    held.sort(comparator);
    // Taking rows from the end frees each one once it has been passed on.
    Collections.reverse(held);
    while (!held.isEmpty()) {
      sink.accept(held.remove(held.size() - 1).row);
    }
  }

  private static Comparator<@Nullable Object> comparatorOf(Relation.SortKey key, Expression value) {
    Comparator<Object> rising = TypeUtils.getInterpretedOrdering(value.dataType());
    Comparator<Object> directed = key.ascending() ? rising : (a, b) -> rising.compare(b, a);
    return key.nullsFirst() ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed);
  }

  /** Joins on conditions that each equate a column of the left with one of the right. */
  private Rows join(Rows left, Rows right, List<io.authcsher.query.plan.Expression> conditions) {
    if (!conditions.stream()
        .allMatch(
            test -> test instanceof Call call && call.function() == Builtin.EQUAL_NULL_SAFE)) {
      throw RemainderCodec.damaged();
    }
    PackedRows leftKeys =
        packer(conditions.stream().map(test -> test.operands().get(0)).toList(), left);
    PackedRows rightKeys =
        packer(conditions.stream().map(test -> test.operands().get(1)).toList(), right);
    PackedRows whole = packer(right.columns, right);
    return new Rows(
        Stream.concat(left.columns.stream(), right.columns.stream()).toList(),
        sink -> {
          Map<UnsafeRow, List<InternalRow>> matches = new HashMap<>();
          right.source.accept(
              row ->
                  matches
                      .computeIfAbsent(rightKeys.pack(row), absent -> new ArrayList<>(1))
                      .add(whole.pack(row)));
          left.source.accept(
              row ->
                  matches
                      .getOrDefault(leftKeys.pack(row), List.of())
                      .forEach(match -> sink.accept(new JoinedRow(row, match))));
        });
  }

  private PackedRows packer(List<? extends io.authcsher.query.plan.Expression> values, Rows input) {
    return new PackedRows(values.stream().map(value -> bind(value, input)).toList());
  }

  /** Compact rows do not check types when they are read, so every node's are checked here. */
  private Expression bind(io.authcsher.query.plan.Expression value, Rows input) {
    Expression bound =
        new ExpressionExporter(builtins, column -> reference(column, input)).export(value);
    if (Trees.walk(bound).anyMatch(part -> part.checkInputDataTypes().isFailure())
        || !bound.dataType().equals(CatalystTypes.toSpark(value.type()))) {
      throw RemainderCodec.damaged();
    }
    return bound;
  }

  private static Expression reference(Column column, Rows input) {
    int position = input.columns.indexOf(column);
    if (position < 0) {
      throw RemainderCodec.damaged();
    }
    return new BoundReference(position, CatalystTypes.toSpark(column.type()), true);
  }
}
