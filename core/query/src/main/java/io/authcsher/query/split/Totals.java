package io.authcsher.query.split;

import io.authcsher.query.lower.Guard;
import io.authcsher.query.lower.Lowered.Operand;
import io.authcsher.query.lower.Lowering;
import io.authcsher.query.lower.Measures;
import io.authcsher.query.lower.Nulls;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Reading.Sum;
import io.authcsher.query.plan.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads each {@link Total} from the fewest sums that give it, and keeps a list of those sums. */
final class Totals {
  /** A total's arguments as polynomials, and what is 1 where all of its conditions hold. */
  private record Parts(Polynomial kept, List<Operand> arguments) {}

  private final Lowering lowering;
  private final Measures measures;
  private final Map<Total, Parts> lowered = new HashMap<>();
  private final Map<Polynomial, String> disclosed = new LinkedHashMap<>();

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

  /** Returns how to read a total over those of a group's records for which the mask is 1. */
  Reading read(Total total, Polynomial mask) {
    Parts parts = partsOf(total);
    List<Operand> arguments = parts.arguments;
    Polynomial counted =
        arguments.stream().map(Operand::presence).reduce(parts.kept, Polynomial::times);
    // A group that has a row has a record, so a sum without NULLs needs no count.
    Sum count =
        total.kind() == Total.Kind.SUM && counted.equals(Polynomial.ONE) && mask.equals(counted)
            ? Sum.ONE
            : add(counted, mask, "the number of records", total, total.arguments());
    return switch (total.kind()) {
      case COUNT -> new Reading.Count(count);
      case SUM -> new Reading.Value(sum(total, 0, mask), count, total.overflow());
      case MEAN -> new Reading.Mean(sum(total, 0, mask), count, total.overflow());
      case COMOMENT ->
          new Reading.Comoment(
              products(total, 1, mask), sum(total, 0, mask), sum(total, 1, mask), count);
      case INTERCEPT ->
          new Reading.Intercept(
              products(total, 1, mask),
              products(total, 0, mask),
              sum(total, 0, mask),
              sum(total, 1, mask),
              count);
    };
  }

  /** Returns how to read the number of a group's records that fail the query, whatever the mask. */
  Reading readFailures(Expression fails) {
    Polynomial failing = lowering.truthOf(fails, Guard.NONE);
    disclosed.putIfAbsent(
        failing,
        "the number of records that fail the query in a clear expression, also of those that a"
            + " later condition drops");
    return new Reading.Count(measures.add(failing));
  }

  /** Sums the first of two arguments times either, over the records in which neither is NULL. */
  private Sum products(Total total, int other, Polynomial mask) {
    Parts parts = partsOf(total);
    Polynomial polynomial =
        parts.kept.times(parts.arguments.get(0).value()).times(parts.arguments.get(other).value());
    List<Expression> present = other == 0 ? total.arguments().subList(1, 2) : List.of();
    return add(
        present.isEmpty() ? polynomial : polynomial.times(parts.arguments.get(1).presence()),
        mask,
        "the sum of %s * %s"
            .formatted(
                Sql.operand(total.arguments().get(0)), Sql.operand(total.arguments().get(other))),
        total,
        present);
  }

  /** Sums one argument over the records in which the other, if there is one, is not NULL. */
  private Sum sum(Total total, int argument, Polynomial mask) {
    Parts parts = partsOf(total);
    Expression summed = total.arguments().get(argument);
    Polynomial polynomial = parts.kept.times(parts.arguments.get(argument).value());
    List<Expression> others = new ArrayList<>();
    for (int at = 0; at < parts.arguments.size(); at++) {
      if (!total.arguments().get(at).equals(summed)) {
        polynomial = polynomial.times(parts.arguments.get(at).presence());
        others.add(total.arguments().get(at));
      }
    }
    return add(polynomial, mask, "the sum of " + Sql.argument(summed), total, others);
  }

  private Sum add(
      Polynomial polynomial, Polynomial mask, String what, Total total, List<Expression> present) {
    if (!polynomial.equals(Polynomial.ZERO)) {
      disclosed.computeIfAbsent(polynomial, absent -> what + where(total, present));
    }
    return measures.add(polynomial.times(mask));
  }

  private String where(Total total, List<Expression> present) {
    List<Expression> conditions = new ArrayList<>(total.conditions());
    present.stream().map(Nulls::isPresent).forEach(conditions::add);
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
