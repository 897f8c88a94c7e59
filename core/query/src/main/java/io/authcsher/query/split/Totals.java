package io.authcsher.query.split;

import static java.util.Objects.requireNonNull;

import io.authcsher.query.lower.Guard;
import io.authcsher.query.lower.Lowered.Operand;
import io.authcsher.query.lower.Lowering;
import io.authcsher.query.lower.Measures;
import io.authcsher.query.lower.Nulls;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Reading.Sum;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads each {@link Total} from the fewest sums that give it, and keeps a list of those sums. */
final class Totals {
  /** A total's arguments as polynomials, and what is 1 where all of its conditions hold. */
  private record Parts(Polynomial kept, List<Operand> arguments) {
    Polynomial counted() {
      return arguments.stream().map(Operand::presence).reduce(kept, Polynomial::times);
    }
  }

  /** One thing that is added up, and its sum under each filter. */
  private record Added(Polynomial value, Map<Polynomial, Sum> sums) {}

  private final Lowering lowering;
  private final Measures measures;
  private final Map<Total, Parts> lowered = new LinkedHashMap<>();
  private final Map<Polynomial, String> disclosed = new LinkedHashMap<>();

  private final Map<Polynomial, Added> added = new LinkedHashMap<>();

  Totals(Lowering lowering, Measures measures) {
    this.lowering = lowering;
    this.measures = measures;
  }

  /** Returns a phrase for each sum that the application learns of a group. */
  List<String> disclosed() {
    return List.copyOf(disclosed.values());
  }

  /** Returns true if the total cannot be had from clear values and the absence of NULLs. */
  boolean needsCiphertext(Total total) {
    Parts parts = partsOf(total);
    return parts.kept.degree() > 0
        || parts.arguments.stream()
            .anyMatch(part -> part.value().degree() > 0 || part.presence().degree() > 0);
  }

  /** Returns how to read a total over those of a group's records for which the filter is 1. */
  Reading read(Total total, Polynomial filter) {
    Polynomial counted = partsOf(total).counted();
    // A group that has a row has a record, so a sum without NULLs needs no count.
    Sum count =
        total.kind() == Total.Kind.SUM && counted.equals(Polynomial.ONE) && filter.equals(counted)
            ? Sum.ONE
            : add(
                counted, Polynomial.ONE, filter, "the number of records", total, total.arguments());
    return switch (total.kind()) {
      case COUNT -> new Reading.Count(count);
      case SUM -> new Reading.Value(sum(total, 0, filter), count, total.overflow());
      case MEAN -> new Reading.Mean(sum(total, 0, filter), count, total.overflow());
      case COMOMENT ->
          new Reading.Comoment(
              products(total, 1, filter), sum(total, 0, filter), sum(total, 1, filter), count);
      case INTERCEPT ->
          new Reading.Intercept(
              products(total, 1, filter),
              products(total, 0, filter),
              sum(total, 0, filter),
              sum(total, 1, filter),
              count);
    };
  }

  /**
   * Returns how to read the number of a group's records that fail the query, whatever the filter.
   */
  Reading readFailures(Expression fails) {
    Polynomial failing = lowering.truthOf(fails, Guard.NONE);
    disclosed.putIfAbsent(
        failing,
        "the number of records that fail the query in a clear expression, also of those that a"
            + " later condition drops");
    return new Reading.Count(measures.add(failing));
  }

  /** Describes all that has been read, given the filters, which no record has two of. */
  Census census(List<Polynomial> filters) {
    Set<Polynomial> subsets = new LinkedHashSet<>();
    lowered.forEach(
        (total, parts) -> {
          subsets.add(parts.counted());
          if (total.kind() != Total.Kind.COUNT) {
            total.arguments().stream()
                .flatMap(summed -> Branches.of(summed, total.conditions()).stream())
                .forEach(conditions -> subsets.add(allOf(conditions)));
          }
        });
    // A measure that two filters share is zero for every record, so it can go to either cohort.
    Set<Integer> taken = new HashSet<>();
    List<Census.Cohort> cohorts = new ArrayList<>();
    for (Polynomial filter : filters) {
      cohorts.add(
          new Census.Cohort(
              filter,
              subsets.stream()
                  .map(filter::times)
                  .filter(subset -> !subset.equals(filter) && !subset.equals(Polynomial.ZERO))
                  .distinct()
                  .toList(),
              measures.add(filter),
              added.values().stream()
                  .flatMap(each -> Stream.ofNullable(each.sums.get(filter)))
                  .map(Sum::measure)
                  .filter(taken::add)
                  .toList()));
    }
    List<Census.Statistic> statistics = new ArrayList<>();
    added.forEach(
        (polynomial, each) ->
            statistics.add(
                new Census.Statistic(
                    requireNonNull(disclosed.get(polynomial)),
                    each.value,
                    List.copyOf(each.sums.values()))));
    return new Census(cohorts, statistics);
  }

  private Polynomial allOf(List<Expression> conditions) {
    return lower(new Total(Total.Kind.COUNT, List.of(), conditions, Type.LONG, Overflow.FAIL)).kept;
  }

  /** Sums the first of two arguments times either, over the records in which neither is NULL. */
  private Sum products(Total total, int other, Polynomial filter) {
    Parts parts = partsOf(total);
    Polynomial value = parts.arguments.get(0).value().times(parts.arguments.get(other).value());
    Polynomial polynomial = parts.kept.times(value);
    List<Expression> present = other == 0 ? total.arguments().subList(1, 2) : List.of();
    return add(
        present.isEmpty() ? polynomial : polynomial.times(parts.arguments.get(1).presence()),
        value,
        filter,
        "the sum of %s * %s"
            .formatted(
                Sql.operand(total.arguments().get(0)), Sql.operand(total.arguments().get(other))),
        total,
        present);
  }

  /** Sums one argument over the records in which the other, if there is one, is not NULL. */
  private Sum sum(Total total, int argument, Polynomial filter) {
    Parts parts = partsOf(total);
    Expression summed = total.arguments().get(argument);
    Polynomial value = parts.arguments.get(argument).value();
    Polynomial polynomial = parts.kept.times(value);
    List<Expression> others = new ArrayList<>();
    for (int at = 0; at < parts.arguments.size(); at++) {
      if (!total.arguments().get(at).equals(summed)) {
        polynomial = polynomial.times(parts.arguments.get(at).presence());
        others.add(total.arguments().get(at));
      }
    }
    return add(polynomial, value, filter, "the sum of " + Sql.argument(summed), total, others);
  }

  /** Adds a sum to the list. Its polynomial is the value times a factor that is 0 or 1. */
  private Sum add(
      Polynomial polynomial,
      Polynomial value,
      Polynomial filter,
      String what,
      Total total,
      List<Expression> present) {
    if (!polynomial.equals(Polynomial.ZERO)) {
      disclosed.computeIfAbsent(polynomial, absent -> what + where(total, present));
    }
    Sum sum = measures.add(polynomial.times(filter));
    if (sum.measure() != Sum.NO_MEASURE) {
      added
          .computeIfAbsent(polynomial, absent -> new Added(value, new LinkedHashMap<>()))
          .sums
          .put(filter, sum);
    }
    return sum;
  }

  private String where(Total total, List<Expression> present) {
    List<Expression> conditions = new ArrayList<>(total.conditions());
    present.stream()
        .filter(value -> !(value instanceof Expression.Literal))
        .map(Nulls::isPresent)
        .forEach(conditions::add);
    conditions.removeIf(test -> lowering.truthOf(test, Guard.NONE).equals(Polynomial.ONE));
    return conditions.isEmpty() ? "" : " where " + Sql.allOf(conditions);
  }

  private Parts partsOf(Total total) {
    return lowered.computeIfAbsent(total, this::lower);
  }

  private Parts lower(Total total) {
    Polynomial kept = Polynomial.ONE;
    Guard guard = Guard.NONE;
    for (Expression condition : total.conditions()) {
      kept = kept.times(lowering.truthOf(condition, guard));
      guard = guard.where(condition);
    }
    List<Operand> arguments = new ArrayList<>();
    for (Expression argument : total.arguments()) {
      arguments.add(
          total.kind() == Total.Kind.COUNT
              ? lowering.lowerPresence(argument, guard).require()
              : lowering.lower(argument, guard).require());
    }
    return new Parts(kept, arguments);
  }
}
