package io.authcsher.query.split;

import static java.util.Objects.requireNonNull;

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
import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Query;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Relation.Aggregated;
import io.authcsher.query.plan.Relation.Definition;
import io.authcsher.query.plan.Relation.Filter;
import io.authcsher.query.plan.Relation.Limit;
import io.authcsher.query.plan.Relation.Step;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Splits a query with an aggregate. Sums go into a protected fragment, the aggregates of clear
 * columns that are not sums go into a clear one, and the application does the arithmetic.
 */
final class GroupSplit {
  private static final Total COUNT =
      new Total(Total.Kind.COUNT, List.of(), List.of(), Type.LONG, Overflow.FAIL);

  private final Pipeline pipeline;
  private final Folder folder;
  private final Restraint restraint;
  private final Lowering lowering;
  private final Measures measures = new Measures();
  private final Totals totals;
  private final DeferredFailures failures;
  private final List<Expression> conditions;
  private final Map<Integer, Expression> clearKeys = new LinkedHashMap<>();
  private final List<Definition> protectedKeys = new ArrayList<>();
  private final Map<Integer, Aggregated> aggregates = new HashMap<>();
  private final Set<Expression> encrypted = new HashSet<>();
  private final List<Definition> keyDefinitions;
  private final List<Variant> variants;
  private final boolean filtered;
  private final boolean global;
  private final Sheet sheet;
  private final Sheet clearSheet = new Sheet(1, 1);

  GroupSplit(Pipeline pipeline, Relation.Aggregate aggregate, Folder folder, Restraint restraint) {
    this.restraint = restraint;
    this.failures = new DeferredFailures(pipeline.protectedConditions());
    this.conditions = failures.conditions();
    this.pipeline = pipeline;
    this.folder = folder;
    this.lowering = new Lowering(folder);
    this.totals = new Totals(lowering, measures);
    for (Definition key : aggregate.keys()) {
      Expression tried = failures.key(key.expression());
      if (tried.isProtected()) {
        protectedKeys.add(new Definition(key.column(), tried));
      } else {
        clearKeys.put(key.column().id(), withoutNegativeZero(tried));
      }
    }
    aggregate.aggregates().forEach(next -> aggregates.put(next.column().id(), next));
    this.variants =
        Variant.all(failures.narrowing(), protectedKeys, lowering, new Categories(folder));
    // A rule, like a filter, leaves it to the application to tell which groups have a row.
    this.filtered =
        isRuled() || !protectedKeys.isEmpty() || !pipeline.protectedConditions().isEmpty();
    this.keyDefinitions = aggregate.keys();
    this.global = aggregate.keys().isEmpty();
    this.sheet = new Sheet(0, variants.size());
  }

  Split split(Query query) {
    clearKeys.values().forEach(sheet::key);
    clearKeys.values().forEach(clearSheet::key);
    List<Expression> keys = sheet.keys();
    List<Split.Output> outputs = new ArrayList<>();
    for (Column column : query.outputs()) {
      outputs.add(outputOf(place(pipeline.inline(column))));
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
      Step restated = step.over(selected, part -> overRecords(part, Map.of()));
      // A test of the keys alone is one of each record, which spares a pass and prunes files.
      if (step instanceof Filter filter
          && !global
          && usesOnly(filter.condition(), clearKeys::containsKey)
          && keeping.stream().noneMatch(Limit.class::isInstance)) {
        selected = restated;
      } else {
        keeping.add(restated);
      }
    }
    if (global && !keeping.isEmpty()) {
      // Sums of no records are still a row, so a clear fragment says whether the row is kept.
      clearSheet.key(new Literal(Type.BOOLEAN, true));
    }
    List<Step> placed = new ArrayList<>();

    if (filtered && !alwaysOneRow) {
      // Only the application can tell which groups a filter has left empty.
      Literal zero = new Literal(Type.LONG, BigDecimal.ZERO);
      placed.add(new Filter(selected, Call.of(Builtin.GREATER, Type.BOOLEAN, total(COUNT), zero)));
    }
    steps.late().forEach(step -> placed.add(step.over(step, this::place)));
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
                    this::encryptedColumnsOf)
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
                protectedKeys.stream().map(Definition::expression).toList(),
                pipeline.protectedConditions()),
            totals.disclosed(),
            clearValues.stream().filter(value -> !(value instanceof Literal)).toList(),
            steps),
        excesses);
  }

  private boolean isRuled() {
    return restraint != Restraint.NONE;
  }

  private Split.Output outputOf(Expression placed) {
    boolean ofSums = placed.contains(encrypted::contains);
    return new Split.Output(
        placed,
        ofSums,
        ofSums && restraint == Restraint.NOISED_SUMS
            ? new Margins(sheet::marginOf).of(placed)
            : null);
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

  /** The consumer would test the keys of dropped records too, and drop those whose key fails. */
  private boolean mayFailEarly(Expression value) {
    return !conditions.isEmpty()
        && usesOnly(value, clearKeys::containsKey)
        && (Failing.isPossibleFor(value)
            || overRecords(value, Map.of())
                .contains(part -> part instanceof Call call && call.function() == Builtin.TRIED));
  }

  private boolean needsNoCiphertext(Expression value) {
    return !mayFailEarly(value)
        && usesOnly(
            value,
            id ->
                clearKeys.containsKey(id)
                    || (!filtered
                        && aggregates.containsKey(id)
                        && !callOf(aggregates.get(id)).isProtected()));
  }

  /** A column without NULLs has the count of any constant, which the consumer can tell. */
  private static Expression callOf(Aggregated aggregate) {
    if (!(aggregate.formula() instanceof Total total)
        || total.kind() != Total.Kind.COUNT
        || total.conditions().stream().anyMatch(Expression::isProtected)
        || total.arguments().stream()
            .anyMatch(counted -> counted.isProtected() && !(counted instanceof Protected))) {
      return aggregate.call();
    }
    return aggregate
        .call()
        .replace(
            part ->
                !(part instanceof Protected column) || column.nullable()
                    ? null
                    : column.categories().isEmpty()
                        ? Literal.of(column.type(), BigDecimal.ZERO)
                        : column.categories().get(0));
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

  /** Returns an expression over opened columns that equals one over keys and aggregates. */
  private Expression place(Expression value) {
    Sheet.requireOpenable(value);
    if (value instanceof Literal || value instanceof Call) {
      return value.withOperands(value.operands().stream().map(this::place).toList());
    }
    if (!conditions.isEmpty() && !global && usesOnly(value, clearKeys::containsKey)) {
      // The filter may leave a group empty, and then Spark computes nothing of it.
      return DeferredFailures.whenUsed(
          value, part -> sheet.column(part, variant -> key(overRecords(part, Map.of()))));
    }
    if (!global && usesOnly(value, id -> !aggregates.containsKey(id))) {
      return sheet.column(
          value, variant -> key(overRecords(value, variants.get(variant).values())));
    }
    Aggregated aggregate = value instanceof Column column ? aggregates.get(column.id()) : null;
    if (aggregate != null && (!isClear(aggregate) || isSumOfExactValues(aggregate))) {
      return fromTotals(aggregate);
    }
    if (usesOnlyClearAggregates(value)) {
      return clearSheet.keyColumn(overRecords(value, Map.of()));
    }
    // An opaque function may hide most of a clear aggregate, which the application must not get.
    if (value.operands().stream().noneMatch(this::isOfClearAggregates)) {
      return value.withOperands(value.operands().stream().map(this::place).toList());
    }
    throw Refusal.of(
        Sql.of(value),
        "the application would learn the clear aggregates in it",
        "Select its operands, and apply it to the opened result.");
  }

  private boolean usesOnlyClearAggregates(Expression value) {
    return usesOnly(value, id -> !aggregates.containsKey(id) || isClear(aggregates.get(id)));
  }

  private boolean isOfClearAggregates(Expression value) {
    return usesOnlyClearAggregates(value) && !usesOnly(value, id -> !aggregates.containsKey(id));
  }

  private Reading key(Expression clear) {
    Expression folded = folder.fold(clear);
    return folded instanceof Literal literal ? new Reading.Constant(literal) : sheet.key(folded);
  }

  private Expression fromTotals(Aggregated aggregate) {
    Expression formula = aggregate.formula();
    if (formula == null) {
      throw Refusal.of(
          Sql.of(aggregate.call()),
          aggregate.call().isProtected()
              ? "it cannot be had from sums"
              : "it cannot be had from sums, and the query has a protected filter or key",
          "Use count, sum, avg, variance, stddev, covar, corr or a regr_ function, without"
              + " DISTINCT. Only a protected value with categories, or with at most 257 values"
              + " within its bounds, has min, max and count(DISTINCT). Group by buckets of it to"
              + " get its distribution.");
    }
    return formula.replace(
        part -> part instanceof Total total ? total(failures.total(lenient(total))) : null);
  }

  /** Noise that overflows a type must not cost the whole answer, which has been paid for. */
  private Total lenient(Total total) {
    return restraint == Restraint.NOISED_SUMS
        ? new Total(
            total.kind(), total.arguments(), total.conditions(), total.type(), Overflow.NULL)
        : total;
  }

  private Expression total(Total total) {
    Column column =
        sheet.column(total, variant -> totals.read(total, variants.get(variant).filter()));
    if (filtered || totals.needsCiphertext(total)) {
      encrypted.add(column);
    }
    return column;
  }

  private boolean isClear(Aggregated aggregate) {
    return !filtered && !aggregate.call().isProtected();
  }

  /** Such an aggregate rides along with the protected sums, and so saves a scan. */
  private static boolean isSumOfExactValues(Aggregated aggregate) {
    return aggregate.formula() instanceof Total total
        && (total.kind() == Total.Kind.COUNT
            || total.arguments().stream().allMatch(argument -> argument.type().isExact()));
  }

  /** Restates an expression over the records, given the value of each protected key in it. */
  private Expression overRecords(Expression value, Map<Integer, Literal> protectedValues) {
    return value.replace(
        part -> {
          if (!(part instanceof Column column)) {
            return null;
          }
          Aggregated aggregate = aggregates.get(column.id());
          return aggregate != null
              ? callOf(aggregate)
              : requireNonNull(
                  clearKeys.getOrDefault(column.id(), protectedValues.get(column.id())));
        });
  }

  private static boolean usesOnly(Expression value, Predicate<Integer> allowed) {
    return !value.contains(part -> part instanceof Column column && !allowed.test(column.id()));
  }

  /** Spark puts 0.0 and -0.0 in one group, and adding zero makes them the same value. */
  private static Expression withoutNegativeZero(Expression key) {
    return key.type().isFloating()
        ? Call.of(Builtin.ADD, key.type(), key, new Literal(key.type(), 0.0))
        : key;
  }

  /** The value must have been placed already, so that placing it again adds nothing to a sheet. */
  private List<Expression> encryptedColumnsOf(Expression value) {
    return place(value).walk().filter(encrypted::contains).toList();
  }
}
