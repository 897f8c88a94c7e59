package io.authcsher.query;

import io.authcsher.query.lower.Bound;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Monomial;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.OpenedRow;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.split.Fragment;
import io.authcsher.query.split.Split;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plays consumer and application for a split, on plain values. */
final class Parties {
  private Parties() {}

  static List<List<Object>> answer(Split split, List<Map<Integer, Object>> table) {
    List<Expression> outputs = split.outputs().stream().map(Split.Output::expression).toList();
    return Plain.rows(split.rows(), leaf -> read((Relation.Opened) leaf, split, table)).stream()
        .map(row -> Plain.values(outputs, row))
        .toList();
  }

  /** Returns all that the application receives from a fragment. */
  static List<List<Object>> released(Fragment fragment, List<Map<Integer, Object>> table) {
    List<List<Object>> rows = new ArrayList<>();
    if (fragment instanceof Fragment.Clear clear) {
      for (List<Map<Integer, Object>> group :
          Plain.keptGroups(
              Plain.rows(clear.records(), scan -> table), clear.keys(), clear.steps())) {
        rows.add(
            Stream.concat(clear.keys().stream(), clear.values().stream())
                .map(value -> Plain.ofGroup(value, group))
                .toList());
      }
      return rows;
    }
    Fragment.Protected sums = (Fragment.Protected) fragment;
    List<Map<Integer, Object>> records = Plain.rows(sums.records(), scan -> table);
    for (List<Map<Integer, Object>> group :
        sums.perRecord()
            ? records.stream().map(List::of).toList()
            : Plain.groups(records, sums.keys()).values()) {
      if (!group.isEmpty()) {
        List<Object> row = new ArrayList<>(Plain.values(sums.keys(), group.get(0)));
        for (Polynomial measure : sums.measures()) {
          row.add(
              group.stream()
                  .map(record -> evaluate(measure, sums.inputs(), record))
                  .reduce(BigDecimal.ZERO, BigDecimal::add)
                  .stripTrailingZeros());
        }
        rows.add(row);
      }
    }
    return rows;
  }

  static BigDecimal evaluate(
      Polynomial polynomial, List<Expression> inputs, Map<Integer, Object> record) {
    BigDecimal sum = BigDecimal.ZERO;
    for (Monomial term : polynomial.terms()) {
      sum =
          sum.add(
              term.factors().stream()
                  .map(factor -> Plain.number(valueOf(factor, inputs, record)))
                  .reduce(term.coefficient(), BigDecimal::multiply));
    }
    return sum;
  }

  private static Object valueOf(
      Factor factor, List<Expression> inputs, Map<Integer, Object> record) {
    Object stored = record.get(factor.source());
    return switch (factor.kind()) {
      case CLEAR, FLAG -> Plain.value(inputs.get(factor.source()), record);
      case VALUE, TRUE -> stored;
      case PRESENT -> stored != null;
      case BELOW -> isBelow(stored, factor.bound(), inputs, record);
      case BIN -> stored != null && factor.bins().get(binOf(factor.source(), stored));
    };
  }

  /** The engine compares a NULL as the zero that stands for it. */
  private static boolean isBelow(
      Object stored, Bound bound, List<Expression> inputs, Map<Integer, Object> record) {
    Object limit =
        switch (bound.kind()) {
          case CONSTANT -> bound.constant();
          case INPUT -> Plain.value(inputs.get(bound.source()), record);
          case COLUMN -> record.get(bound.source());
        };
    return Plain.number(stored).compareTo(Plain.number(limit)) < (bound.orEqual() ? 1 : 0);
  }

  private static int binOf(int id, Object stored) {
    Expression.Protected column = Sample.PROTECTED.get(id);
    return stored instanceof BigDecimal number
        ? (int) column.edges().stream().filter(edge -> edge.number().compareTo(number) <= 0).count()
        : column.categories().indexOf(Sample.text((String) stored));
  }

  private static List<Map<Integer, Object>> read(
      Relation.Opened opened, Split split, List<Map<Integer, Object>> table) {
    List<List<Object>> released = released(split.fragments().get(opened.fragment()), table);
    List<Map<Integer, Object>> rows = new ArrayList<>();
    for (List<Object> cells :
        released.isEmpty() && opened.neverEmpty() ? List.of(List.of()) : released) {
      OpenedRow sums =
          released.isEmpty()
              ? OpenedRow.EMPTY
              : new OpenedRow(at -> (BigDecimal) cells.get(opened.keys() + at));
      for (List<Reading> variant : opened.variants()) {
        Map<Integer, Object> row = new HashMap<>();
        for (int at = 0; at < variant.size(); at++) {
          Expression.Column column = opened.columns().get(at);
          row.put(
              column.id(),
              variant.get(at) instanceof Reading.Key key
                  ? cells.get(key.position())
                  : sums.read(variant.get(at), column));
        }
        rows.add(row);
      }
    }
    return rows;
  }
}
