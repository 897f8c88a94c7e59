package io.authcsher.query.split;

import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Nulls;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Sides;
import io.authcsher.query.plan.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The splitter's steps for a fragment that joins its tables. */
final class Joins {
  private Joins() {}

  /**
   * Refuses a join whose pairs protected values drop. The application would open every pair, where
   * opening each table's records once is enough.
   */
  static void refuseDroppedPairs(Pipeline records) {
    List<Expression> deciding = new ArrayList<>(records.protectedConditions());
    if (records.steps().stream().anyMatch(Relation.Limit.class::isInstance)) {
      records.steps().stream()
          .flatMap(step -> step.expressions().stream())
          .filter(Expression::isProtected)
          .forEach(deciding::add);
    }
    if (records.scans().size() > 1 && !deciding.isEmpty()) {
      throw Refusal.of(
          Sql.allOf(deciding),
          "it picks among the records of several tables",
          "Aggregate, or filter and sort by clear columns.");
    }
  }

  /** The keeper can send the bits of a difference only for two shares of one record. */
  static void refuseComparisonsAcross(List<Polynomial> measures) {
    if (measures.stream()
        .flatMap(Polynomial::factors)
        .anyMatch(factor -> factor.columns().map(Sides::sideOf).distinct().count() > 1)) {
      throw Refusal.ofQuery(
          "it compares protected columns of two different records",
          "Store both values in one table.");
    }
  }

  /**
   * A column that is stored without NULLs is NULL only where an outer join finds no match. The
   * consumer knows where that is, so a clear flag saves a multiplication of ciphertexts.
   */
  static Fragment.Protected withClearMatches(Fragment.Protected fragment) {
    List<Expression> inputs = new ArrayList<>(fragment.inputs());
    Census census = fragment.census();
    Set<Factor> used =
        Stream.concat(
                fragment.measures().stream(),
                Stream.ofNullable(census).flatMap(Census::polynomials))
            .flatMap(Polynomial::factors)
            .collect(Collectors.toSet());
    Map<Factor, Factor> flags = new HashMap<>();
    for (Relation.Scan scan : fragment.scans()) {
      List<Factor> presences =
          scan.protectedColumns().values().stream()
              .filter(column -> !column.nullable())
              .map(column -> Factor.of(Factor.Kind.PRESENT, column.id()))
              .filter(used::contains)
              .toList();
      if (!presences.isEmpty()) {
        presences.forEach(each -> flags.put(each, Factor.of(Factor.Kind.FLAG, inputs.size())));
        inputs.add(Nulls.isPresent(scan.file()));
      }
    }
    return flags.isEmpty()
        ? fragment
        : new Fragment.Protected(
            fragment.scans(),
            fragment.records(),
            fragment.keys(),
            inputs,
            fragment.measures().stream().map(measure -> replaced(measure, flags)).toList(),
            fragment.perRecord(),
            census == null ? null : census.map(each -> replaced(each, flags)));
  }

  private static Polynomial replaced(Polynomial measure, Map<Factor, Factor> flags) {
    return measure.terms().stream()
        .map(
            term ->
                term.factors().stream()
                    .map(factor -> Polynomial.of(flags.getOrDefault(factor, factor)))
                    .reduce(Polynomial.constant(term.coefficient()), Polynomial::times))
        .reduce(Polynomial.ZERO, Polynomial::plus);
  }
}
