package io.authcsher.query.split;

import io.authcsher.query.lower.Categories;
import io.authcsher.query.lower.Failing;
import io.authcsher.query.lower.Folder;
import io.authcsher.query.lower.Guard;
import io.authcsher.query.lower.Lowering;
import io.authcsher.query.lower.Measures;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Query;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Relation.Definition;
import io.authcsher.query.plan.Relation.Filter;
import io.authcsher.query.plan.Relation.Limit;
import io.authcsher.query.plan.Relation.Step;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Splits a query with an aggregate. Sums go into a protected fragment, the aggregates of clear
 * columns that are not sums go into a clear one, and the application does the arithmetic.
 */
final class GroupSplit {
  private static final Total COUNT =
      new Total(Total.Kind.COUNT, List.of(), List.of(), Type.LONG, Overflow.FAIL);

  private final Pipeline pipeline;
  private final Restraint restraint;
  private final Lowering lowering;
  private final Measures measures = new Measures();
  private final Totals totals;
  private final DeferredFailures failures;
  private final List<Expression> conditions;
  private final GroupColumns columns;
  private final List<Definition> keyDefinitions;
  private final List<Variant> variants;
  private final boolean filtered;
  private final boolean global;
  private final Placement placement;
  private final Sheet sheet;
  private final Sheet clearSheet;

  GroupSplit(Pipeline pipeline, Relation.Aggregate aggregate, Folder folder, Restraint restraint) {
    this.restraint = restraint;
    this.failures = new DeferredFailures(pipeline.protectedConditions());
    this.conditions = failures.conditions();
    this.pipeline = pipeline;
    this.lowering = new Lowering(folder);
    this.totals = new Totals(lowering, measures);
    this.columns = new GroupColumns(aggregate, failures);
    this.variants =
        Variant.all(
            failures.narrowing(), columns.protectedKeys(), lowering, new Categories(folder));
    // A rule, like a filter, leaves it to the application to tell which groups have a row.
    this.filtered =
        isRuled()
            || !columns.protectedKeys().isEmpty()
            || !pipeline.protectedConditions().isEmpty();
    this.keyDefinitions = aggregate.keys();
    this.global = columns.isGlobal();
    this.placement =
        new Placement(columns, variants, totals, failures, folder, restraint, filtered);
    this.sheet = placement.sheet();
    this.clearSheet = placement.clearSheet();
  }

  Split split(Query query) {
    columns.clearKeys().forEach(sheet::key);
    columns.clearKeys().forEach(clearSheet::key);
    List<Expression> keys = sheet.keys();
    List<Split.Output> outputs = new ArrayList<>();
    for (Column column : query.outputs()) {
      outputs.add(placement.outputOf(pipeline.inline(column)));
    }

    boolean alwaysOneRow = global && !isRuled();
    Steps steps =
        Steps.divide(
            steps(),
            value -> (alwaysOneRow || !global) && needsNoCiphertext(value),
            alwaysOneRow || !filtered);
    Relation selected = pipeline.records();
    List<Step> keeping = new ArrayList<>();
    for (Step step : steps.early()) {
      Step restated = step.over(selected, part -> columns.overRecords(part));
      // A test of the keys alone is one of each record, which spares a pass and prunes files.
      if (step instanceof Filter filter
          && !global
          && columns.usesOnlyClearKeys(filter.condition())
          && keeping.stream().noneMatch(Limit.class::isInstance)) {
        selected = restated;
      } else {
        keeping.add(restated);
      }
    }
    if (global && !keeping.isEmpty()) {
      // An aggregate without keys always has a row, so a clear fragment must say whether the steps
      // keep it.
      clearSheet.key(new Literal(Type.BOOLEAN, true));
    }
    List<Step> placed = new ArrayList<>();

    if (filtered && !alwaysOneRow) {
      // Only the application can tell which groups a filter has left empty.
      Literal zero = new Literal(Type.LONG, BigDecimal.ZERO);
      placed.add(
          new Filter(
              selected, Call.of(Builtin.GREATER, Type.BOOLEAN, placement.total(COUNT), zero)));
    }
    steps.late().forEach(step -> placed.add(step.over(step, placement::place)));
    Expression fails = failures.failing().orElse(null);
    if (fails != null && isRuled()) {
      selected = new Filter(selected, DeferredFailures.unlessAnyCould(fails));
    } else if (fails != null) {
      placed.add(0, new Filter(pipeline.records(), checkOf(fails)));
    }
    // A rule is the producer's consent to every group that it releases.
    List<Excess> excesses =
        isRuled()
            ? List.of()
            : new GroupExcesses(
                    query.outputs().stream().map(pipeline::inline).toList(),
                    placement::encryptedColumnsOf)
                .of(steps, keyDefinitions, conditionsThatCanFail(), filtered && !global);

    List<Expression> clearValues = clearSheet.keys().subList(keys.size(), clearSheet.keys().size());
    Relation rows =
        Steps.over(clearValues.isEmpty() ? sheet.opened(alwaysOneRow) : joinedOn(keys), placed);
    Relation records =
        keeping.isEmpty() ? selected : new Relation.KeptGroups(selected, keys, keeping);
    Census census =
        isRuled() ? totals.census(variants.stream().map(Variant::filter).toList()) : null;
    Measures.Collected collected =
        measures.collect(lowering.inputs(), Stream.ofNullable(census).flatMap(Census::polynomials));
    Fragment.Protected sums =
        new Fragment.Protected(
            pipeline.scans(),
            records,
            sheet.keys(),
            collected.inputs(),
            collected.measures(),
            false,
            census == null ? null : census.map(collected.renumbering()));
    return new Split(
        clearValues.isEmpty()
            ? List.of(sums)
            : List.of(sums, new Fragment.Clear(selected, keys, clearValues, keeping)),
        rows,
        outputs,
        Disclosures.ofGroups(
            sums,
            new Disclosures.Grouping(
                keys,
                columns.protectedKeys().stream().map(Definition::expression).toList(),
                pipeline.protectedConditions()),
            totals.disclosed(),
            clearValues.stream().filter(value -> !(value instanceof Literal)).toList(),
            steps),
        excesses);
  }

  private boolean isRuled() {
    return restraint != Restraint.NONE;
  }

  /** Leaves out the sorts and limits that cannot change the only row of a query without keys. */
  private List<Step> steps() {
    return pipeline.steps().stream()
        .filter(
            step ->
                !global
                    || step instanceof Filter
                    || (step instanceof Limit limit && (limit.skip() > 0 || limit.count() == 0)))
        .toList();
  }

  private List<Expression> conditionsThatCanFail() {
    return conditions.stream()
        .filter(test -> !lowering.truthOf(test, Guard.NONE).equals(Polynomial.ONE))
        .toList();
  }

  /** Returns a condition on groups that is true, or else ends the query. */
  private Expression checkOf(Expression fails) {
    Reading failing = totals.readFailures(fails);
    Literal zero = new Literal(Type.LONG, BigDecimal.ZERO);
    return DeferredFailures.unless(
        Call.of(Builtin.GREATER, Type.BOOLEAN, sheet.column(COUNT, variant -> failing), zero),
        Tried.TRUE);
  }

  /**
   * Returns true if the consumer must not test the value. It would test the keys of records that
   * the filter drops too, and one of those may fail.
   */
  private boolean mayFailEarly(Expression value) {
    return !conditions.isEmpty()
        && columns.usesOnlyClearKeys(value)
        && (Failing.isPossibleFor(value)
            || columns
                .overRecords(value)
                .contains(part -> part instanceof Call call && call.function() == Builtin.TRIED));
  }

  private boolean needsNoCiphertext(Expression value) {
    return !mayFailEarly(value)
        && columns.usesOnlyClearKeysAnd(
            aggregate -> !filtered && !GroupColumns.callOf(aggregate).isProtected(), value);
  }

  private Relation joinedOn(List<Expression> keys) {
    List<Expression> same = new ArrayList<>();
    for (Expression key : keys) {
      same.add(
          Call.of(
              Builtin.EQUAL_NULL_SAFE,
              Type.BOOLEAN,
              sheet.keyColumn(key),
              clearSheet.keyColumn(key)));
    }
    return new Relation.Join(
        Relation.JoinKind.INNER, sheet.opened(global), clearSheet.opened(false), same);
  }
}
