package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Type;
import io.authcsher.query.split.Disclosure;
import io.authcsher.query.split.Excess;
import io.authcsher.query.split.Fragment;
import io.authcsher.query.split.Release;
import io.authcsher.query.split.Split;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.compile.importer.ImportedQuery;
import io.authcsher.spark.internal.compile.importer.PartPlan;
import io.authcsher.spark.internal.compile.remainder.RemainderBuilder;
import io.authcsher.spark.internal.input.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/**
 * A plan whose rows the consumer computes and the application opens: one that the splitter takes,
 * or one of clear values alone.
 *
 * @param remainder turns the opened inputs into the plan's rows
 * @param inputs builds the frames that the consumer runs, which takes Spark's analyser
 * @param excesses what it discloses beyond its own rows
 * @param grain whether a row stands for a group or for a record
 */
record Part(
    LogicalPlan plan,
    PartPlan remainder,
    Supplier<List<Input>> inputs,
    Disclosure disclosure,
    List<Excess> excesses,
    Release grain,
    boolean encrypted) {
  /**
   * Returns nothing if the plan uses no protected column.
   *
   * @param query a frame in whose session the plan runs
   * @throws Refusal if the splitter does not take the plan
   */
  static Optional<Part> encrypted(LogicalPlan plan, Dataset<Row> query, Rules rules) {
    return ImportedQuery.of(query, Ordinals.avoidedIn(plan), rules)
        .map(
            imported -> {
              Split split = imported.split();
              boolean perRecord =
                  split.fragments().stream()
                      .anyMatch(
                          next -> next instanceof Fragment.Protected sums && sums.perRecord());
              return new Part(
                  plan,
                  admitted(new PartPlan(split.rows(), split.outputs()), plan),
                  () -> split.fragments().stream().map(imported::inputOf).toList(),
                  split.disclosure(),
                  split.excesses(),
                  perRecord ? Release.RECORDS : Release.GROUPS,
                  true);
            });
  }

  /**
   * Returns the part that sends a plan's clear rows as they are.
   *
   * @throws Refusal if a column has a type that a result cannot hold
   */
  static Part clear(LogicalPlan plan, Dataset<Row> query) {
    List<Expression.Column> columns = new ArrayList<>();
    List<Reading> readings = new ArrayList<>();
    for (Attribute column : outputOf(plan)) {
      Type type = CatalystTypes.fromSpark(column.dataType());
      if (type.equals(Type.OTHER)) {
        throw Refusal.of(
            column.name(),
            "the application would need it, and a result cannot have its type",
            "Cast it to a number, a date or text.");
      }
      readings.add(new Reading.Key(columns.size()));
      columns.add(new Expression.Column(columns.size(), column.name(), type, true));
    }
    boolean grouped = isGrouped(plan);
    return new Part(
        plan,
        new PartPlan(
            new Relation.Opened(0, columns.size(), columns, List.of(readings), false),
            columns.stream().map(column -> new Split.Output(column, false)).toList()),
        () -> List.of(new Input.Clear(Trees.frameOf(Ordinals.avoidedIn(plan), query))),
        new Disclosure(
            Disclosure.CLEAR.keeper(),
            List.of(),
            List.of(
                "For each %s that the clear filters and joins select, it learns %s (clear)."
                    .formatted(grouped ? "group" : "row", columnsOf(plan)))),
        List.of(),
        grouped ? Release.GROUPS : Release.RECORDS,
        false);
  }

  /** Returns the part with the consent that it needs if each of its groups may be one record. */
  Part asRecords() {
    return new Part(
        plan,
        remainder,
        inputs,
        disclosure,
        excesses.stream()
            .map(
                excess ->
                    new Excess(Release.RECORDS, excess.clause(), excess.cause(), excess.remedy()))
            .toList(),
        Release.RECORDS,
        encrypted);
  }

  boolean opensRecords() {
    return encrypted && grain == Release.RECORDS;
  }

  /** Returns the excess of a part whose rows the answer does not show, for that reason. */
  Excess excessFor(Reason reason) {
    String clause = reason.clause();
    if (opensRecords()) {
      return new Excess(
          grain,
          clause,
          "that cannot be computed under encryption, so the application would learn %s for each record"
              .formatted(columnsOf(plan)),
          (reason.advice()
                  + " Store a derived protected column, such as that value for each record or a"
                  + " band of it, and aggregate that.")
              .strip());
    }
    return new Excess(
        grain,
        clause,
        "the application runs that, so it would learn %s for every %s that it is given"
            .formatted(columnsOf(plan), grain == Release.GROUPS ? "group" : "clear row"),
        "Select those in a query of their own.");
  }

  /** Refuses a function that no application runs, so that the plan is cut below it. */
  private static PartPlan admitted(PartPlan remainder, LogicalPlan plan) {
    if (remainder.hasOpaqueFunction()) {
      RemainderBuilder.ofOne(remainder, outputOf(plan)).toBytes();
    }
    return remainder;
  }

  private static String columnsOf(LogicalPlan plan) {
    return outputOf(plan).stream()
        .map(column -> "'" + column.name() + "'")
        .distinct()
        .collect(Collectors.joining(", "));
  }

  /**
   * Returns true if no row of the plan stands for a single record, as with groups or a row of
   * constants.
   */
  private static boolean isGrouped(LogicalPlan plan) {
    return plan instanceof Aggregate
        || plan instanceof OneRowRelation
        || ((plan instanceof Project
                || plan instanceof Filter
                || plan instanceof Sort
                || plan instanceof GlobalLimit
                || plan instanceof LocalLimit)
            && isGrouped(childOf(plan)));
  }
}
