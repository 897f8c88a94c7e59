package io.authcsher.query.split;

import io.authcsher.query.lower.Nulls;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Relation.Aggregate;
import io.authcsher.query.plan.Relation.Filter;
import io.authcsher.query.plan.Relation.Join;
import io.authcsher.query.plan.Relation.JoinKind;
import io.authcsher.query.plan.Relation.Limit;
import io.authcsher.query.plan.Relation.Step;
import io.authcsher.query.plan.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The path from the protected tables to a query's result, sorted into what selects the records, at
 * most one aggregate, and the steps after it. Every column that a projection defined is replaced by
 * its definition.
 */
final class Pipeline {
  private static final int MAX_EXPRESSION_SIZE = 20_000;

  private final List<Relation.Scan> scans = new ArrayList<>();
  private final List<Relation.Scan> scansInEveryRow = new ArrayList<>();
  private final Map<Integer, Expression> definitions = new HashMap<>();
  private final List<Expression> protectedConditions = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();
  private Relation records;
  private @Nullable Aggregate aggregate;

  private Pipeline(Relation leaf) {
    this.records = leaf;
    if (leaf instanceof Relation.Scan scan) {
      scans.add(scan);
      scansInEveryRow.add(scan);
      definitions.putAll(scan.protectedColumns());
    }
  }

  static Pipeline of(Relation relation) {

    if (relation instanceof Relation.Project project) {
      return of(project.input()).define(project.definitions());
    }
    if (relation instanceof Step step) {
      return of(step.input()).then(step);
    }
    if (relation instanceof Aggregate aggregate) {
      return of(aggregate.input()).group(aggregate);
    }
    return relation instanceof Join join
        ? of(join.left()).join(join, of(join.right()))
        : new Pipeline(relation);
  }

  List<Relation.Scan> scans() {
    return scans.stream().sorted(Comparator.comparingInt(Relation.Scan::side)).toList();
  }

  /** Returns the tables after all the filters and joins on clear columns. */
  Relation records() {
    return records;
  }

  /** Returns the conditions on protected columns that a record must meet as well. */
  List<Expression> protectedConditions() {
    return protectedConditions;
  }

  @Nullable Aggregate aggregate() {
    return aggregate;
  }

  /** Returns the steps that follow the aggregate or the records. Their inputs are meaningless. */
  List<Step> steps() {
    return steps;
  }

  /** Restates an expression over the records' columns, or over those of the aggregate. */
  Expression inline(Expression expression) {
    Expression inlined =
        expression.replace(
            part -> part instanceof Expression.Column column ? definitions.get(column.id()) : null);
    int[] size = {0};
    if (inlined.contains(part -> ++size[0] > MAX_EXPRESSION_SIZE)) {
      throw Refusal.ofQuery(
          "an expression has over 20,000 parts once its aliases are written out",
          "Select fewer steps of it, and compute the rest on the opened result.");
    }
    return inlined;
  }

  private Pipeline define(List<Relation.Definition> added) {
    inlineAll(added).forEach(next -> definitions.put(next.column().id(), next.expression()));
    return this;
  }

  private List<Relation.Definition> inlineAll(List<Relation.Definition> added) {
    return added.stream()
        .map(next -> new Relation.Definition(next.column(), inline(next.expression())))
        .toList();
  }

  private Pipeline then(Step step) {
    if (step instanceof Filter filter) {
      filter(filter.condition());
    } else if (step instanceof Limit outer
        && !steps.isEmpty()
        && steps.get(steps.size() - 1) instanceof Limit inner
        && inner.count() == Limit.ALL
        && outer.skip() == 0) {
      steps.set(steps.size() - 1, new Limit(records, inner.skip(), outer.count()));
    } else {
      steps.add(step.over(records, this::inline));
    }
    return this;
  }

  private void filter(Expression condition) {
    for (Expression conjunct : inline(condition).conjuncts()) {
      if (!isOverRecords()) {
        steps.add(new Filter(records, conjunct));
      } else if (conjunct.isProtected()
          || (!protectedConditions.isEmpty() && DeferredFailures.canWait(conjunct, records))) {
        protectedConditions.add(conjunct);
        clearConsequenceOf(conjunct)
            .ifPresent(
                clear -> records = new Filter(records, DeferredFailures.orFails(clear, records)));
      } else {
        records = new Filter(records, conjunct);
      }
    }
  }

  /** Returns a clear condition that holds wherever this one does, such as a join in each OR. */
  private static Optional<Expression> clearConsequenceOf(Expression condition) {
    if (!condition.isProtected()) {
      return Optional.of(condition);
    }
    if (!(condition instanceof Expression.Call call)
        || (call.function() != Builtin.AND && call.function() != Builtin.OR)) {
      return Optional.empty();
    }
    List<Expression> parts =
        call.operands().stream()
            .map(Pipeline::clearConsequenceOf)
            .flatMap(Optional::stream)
            .toList();
    if (parts.size() == call.operands().size()) {
      return Optional.of(call.withOperands(parts));
    }
    return call.function() == Builtin.AND ? parts.stream().findFirst() : Optional.empty();
  }

  private Pipeline join(Join join, Pipeline right) {
    requireRecords("a join");
    right.requireRecords("a join");
    JoinKind kind = join.kind();
    if ((kind == JoinKind.LEFT_SEMI || kind == JoinKind.LEFT_ANTI) && !right.scans.isEmpty()) {
      throw Refusal.ofQuery(
          "a protected value decides whether a record has a match",
          "Join on clear columns, or use an inner join.");
    }
    List<Expression> conditions =
        join.conditions().stream().map(right::inline).map(this::inline).toList();
    if (kind != JoinKind.INNER && conditions.stream().anyMatch(Expression::isProtected)) {
      throw Refusal.of(
          Sql.allOf(conditions),
          "it is the condition of an outer join",
          "Join on clear columns, and move the rest to WHERE.");
    }
    if (kind == JoinKind.RIGHT_OUTER || kind == JoinKind.FULL_OUTER) {
      allowNoMatch();
    }
    if (kind == JoinKind.LEFT_OUTER || kind == JoinKind.FULL_OUTER) {
      right.allowNoMatch();
    }
    scans.addAll(right.scans);
    scansInEveryRow.addAll(right.scansInEveryRow);
    definitions.putAll(right.definitions);
    protectedConditions.addAll(right.protectedConditions);
    if (kind == JoinKind.INNER) {
      // Spark's optimiser moves the clear conditions back into the join.
      records = new Join(kind, records, right.records, List.of());
      conditions.forEach(this::filter);
    } else {
      records = new Join(kind, records, right.records, conditions);
    }
    return this;
  }

  /** Makes every column NULL in the rows where an outer join finds no match on this side. */
  private void allowNoMatch() {
    if (!protectedConditions.isEmpty()) {
      throw Refusal.of(
          Sql.allOf(protectedConditions),
          "it decides whether an outer join finds a match",
          "Use an inner join, or move it into the aggregate as a FILTER.");
    }
    definitions.replaceAll((id, value) -> nullWithoutMatch(value));
    scansInEveryRow.clear();
  }

  private Expression nullWithoutMatch(Expression definition) {
    Expression value = definition.replace(Pipeline::nullableColumn);
    if (value instanceof Expression.Column || value instanceof Expression.Protected) {
      return value;
    }
    if (scansInEveryRow.isEmpty()) {
      throw Refusal.of(
          Sql.of(definition), "it lies between two outer joins", "Compute it after the joins.");
    }
    // A constant, or a function such as coalesce, would have a value without a record too.
    return Expression.Call.of(
        Builtin.CASE, value.type(), Nulls.isPresent(scansInEveryRow.get(0).file()), value);
  }

  private static @Nullable Expression nullableColumn(Expression part) {
    if (part instanceof Expression.Column column) {
      return new Expression.Column(column.id(), column.name(), column.type(), true);
    }
    return part instanceof Expression.Protected column ? column.orNull() : null;
  }

  private Pipeline group(Aggregate given) {
    requireRecords("an aggregate");
    List<Relation.Aggregated> aggregates = new ArrayList<>();
    for (Relation.Aggregated next : given.aggregates()) {
      Expression formula = next.formula();
      aggregates.add(
          new Relation.Aggregated(
              next.column(), inline(next.call()), formula == null ? null : inline(formula)));
    }
    aggregate = new Aggregate(records, inlineAll(given.keys()), aggregates);
    definitions.clear();
    return this;
  }

  private boolean isOverRecords() {
    return aggregate == null && steps.stream().noneMatch(Limit.class::isInstance);
  }

  private void requireRecords(String what) {
    if (!isOverRecords()) {
      throw Refusal.ofQuery(
          "it has " + what + " over an aggregate or a limit, which exists only once it is opened",
          "Open the inner query, and run the rest on its result.");
    }
    // Only sorts can be left here, and no order survives a join or an aggregate.
    steps.clear();
  }
}
