package io.authcsher.query.split;

import io.authcsher.query.lower.Folder;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Total;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation.Aggregated;
import io.authcsher.query.plan.Sql;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Decides where each part of an expression over groups is computed. Sums become columns of the
 * protected fragment's sheet, other clear aggregates become columns of the clear one's, and the
 * rest is left to the application.
 */
final class Placement {
  private final GroupColumns columns;
  private final List<Variant> variants;
  private final Totals totals;
  private final DeferredFailures failures;
  private final Folder folder;
  private final Restraint restraint;
  private final boolean filtered;
  private final Sheet sheet;
  private final Sheet clearSheet = new Sheet(1, 1);
  private final Set<Expression> encrypted = new HashSet<>();

  Placement(
      GroupColumns columns,
      List<Variant> variants,
      Totals totals,
      DeferredFailures failures,
      Folder folder,
      Restraint restraint,
      boolean filtered) {
    this.columns = columns;
    this.variants = variants;
    this.totals = totals;
    this.failures = failures;
    this.folder = folder;
    this.restraint = restraint;
    this.filtered = filtered;
    this.sheet = new Sheet(0, variants.size());
  }

  Sheet sheet() {
    return sheet;
  }

  Sheet clearSheet() {
    return clearSheet;
  }

  Split.Output outputOf(Expression value) {
    Expression placed = place(value);
    boolean ofSums = placed.contains(encrypted::contains);
    return new Split.Output(
        placed,
        ofSums,
        ofSums && restraint == Restraint.NOISED_SUMS
            ? new Margins(sheet::marginOf).of(placed)
            : null);
  }

  /** Returns an expression over opened columns that equals one over keys and aggregates. */
  Expression place(Expression value) {
    Sheet.requireOpenable(value);
    if (value instanceof Literal || value instanceof Call) {
      return value.withOperands(value.operands().stream().map(this::place).toList());
    }
    if (!failures.conditions().isEmpty()
        && !columns.isGlobal()
        && columns.usesOnlyClearKeys(value)) {
      // The filter may leave a group empty, and then Spark computes nothing of it.
      return DeferredFailures.whenUsed(
          value, part -> sheet.column(part, variant -> key(columns.overRecords(part))));
    }
    if (!columns.isGlobal() && columns.usesOnlyKeys(value)) {
      return sheet.column(
          value, variant -> key(columns.overRecords(value, variants.get(variant).values())));
    }
    Aggregated aggregate = columns.aggregateNamedBy(value);
    if (aggregate != null && (!isClear(aggregate) || isSumOfExactValues(aggregate))) {
      return fromTotals(aggregate);
    }
    if (usesOnlyClearAggregates(value)) {
      return clearSheet.keyColumn(columns.overRecords(value));
    }
    // An opaque function of a clear aggregate is refused, since it may be meant to withhold most of
    // that aggregate from the application.
    if (value.operands().stream().noneMatch(this::isOfClearAggregates)) {
      return value.withOperands(value.operands().stream().map(this::place).toList());
    }
    throw Refusal.of(
        Sql.of(value),
        "the application would learn the clear aggregates in it",
        "Select its operands, and apply it to the opened result.");
  }

  private boolean usesOnlyClearAggregates(Expression value) {
    return columns.usesOnlyKeysAnd(this::isClear, value);
  }

  private boolean isOfClearAggregates(Expression value) {
    return usesOnlyClearAggregates(value) && !columns.usesOnlyKeys(value);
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

  Expression total(Total total) {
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

  /** Such an aggregate is computed along with the protected sums, which saves a scan. */
  private static boolean isSumOfExactValues(Aggregated aggregate) {
    return aggregate.formula() instanceof Total total
        && (total.kind() == Total.Kind.COUNT
            || total.arguments().stream().allMatch(argument -> argument.type().isExact()));
  }

  /** The value must have been placed already, so that placing it again adds nothing to a sheet. */
  List<Expression> encryptedColumnsOf(Expression value) {
    return place(value).walk().filter(encrypted::contains).toList();
  }
}
