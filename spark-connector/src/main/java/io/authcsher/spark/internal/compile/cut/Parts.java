package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;

import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.compile.remainder.SparkRemainder;
import io.authcsher.spark.internal.read.ProtectedUse;
import io.authcsher.spark.internal.rules.RuledPlans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Pow;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** Decides which plans can be parts, and keeps those that a query uses. */
final class Parts {
  /**
   * A leaf of the remainder.
   *
   * @param restricted the part without the rows that make no difference, or else the whole part
   * @param shown true if the answer has all of its rows and columns
   */
  record Use(Part whole, Part restricted, boolean shown, Reason reason) {}

  private final Dataset<Row> query;
  private final Skeletons skeletons;
  private final Rules rules;
  private final List<Use> uses = new ArrayList<>();
  private final Map<LogicalPlan, Optional<Part>> attempts = new HashMap<>();
  private final Set<ExprId> partialSums = new HashSet<>();

  Parts(Dataset<Row> query, Skeletons skeletons, Rules rules) {
    this.rules = rules;
    this.query = query;
    this.skeletons = skeletons;
  }

  List<Use> uses() {
    return uses;
  }

  boolean isRuled(LogicalPlan plan) {
    return RuledPlans.isRuled(plan, rules);
  }

  boolean fits(LogicalPlan plan) {
    return attempt(plan).isPresent();
  }

  boolean staysEncrypted(Aggregate groups) {
    return attempt(groups).filter(Part::encrypted).isPresent();
  }

  /** Returns true if the finer groups can stay encrypted, and then notes what they may disclose. */
  boolean admit(PartialSums sums) {
    boolean fits = staysEncrypted(sums.partial());
    if (fits) {
      partialSums.addAll(Nodes.aliasesOf(sums.partial()).keySet());
    }
    return fits;
  }

  /** Returns the leaf that stands for the plan in the remainder, if the plan can be a part. */
  Optional<LogicalPlan> use(LogicalPlan plan, Demand demand) {
    return use(plan, plan, demand);
  }

  /** Does the same for a plan that gives the groups of another, which decides the consent. */
  Optional<LogicalPlan> use(LogicalPlan plan, LogicalPlan origin, Demand demand) {
    requireNoRuledLeaf(plan, demand);
    // A leaf cannot be cut further, so the reason that it does not fit is the query's.
    Optional<Part> attempt =
        Trees.childrenOf(plan).isEmpty() ? Optional.of(of(plan)) : attempt(plan);
    return attempt.map(
        whole -> {
          LogicalPlan fewer = demand.restriction().applyTo(plan);
          Part restricted = fewer.fastEquals(plan) ? whole : attempt(fewer).orElse(whole);
          // The user did not ask for those groups, and each may be a single record.
          boolean finer = !Collections.disjoint(partialSums, idsOf(plan));
          uses.add(
              new Use(
                  finer ? whole.asRecords() : graded(whole, origin),
                  finer ? restricted.asRecords() : graded(restricted, origin),
                  isShown(whole.plan(), demand.shown()),
                  demand.reason()));
          return Demand.narrowed(
              SparkRemainder.leaf(uses.size() - 1, outputOf(whole.plan())), idsOf(plan));
        });
  }

  /**
   * Returns the splitter's advice on an expression that keeps the plan from being a part, or "".
   */
  String adviceOn(LogicalPlan plan) {
    try {
      of(plan);
      return "";
    } catch (Refusal refusal) {
      return refusal.advice();
    }
  }

  /** A refusal only says that the plan must be cut further. Nothing has run yet. */
  Optional<Part> attempt(LogicalPlan plan) {
    return attempts.computeIfAbsent(plan, this::firstAttempt);
  }

  private Optional<Part> firstAttempt(LogicalPlan plan) {
    try {
      return Optional.of(of(plan))
          .filter(part -> !part.opensRecords() || !(computesDoubles(plan) || pairsRecords(plan)));

    } catch (Refusal refusal) {
      return Optional.empty();
    }
  }

  static Part graded(Part part, LogicalPlan origin) {
    return Deduplications.mayGiveRecords(origin) ? part.asRecords() : part;
  }

  /**
   * Returns true if the answer shows all that the plan's columns tell. A constant, or a second name
   * of a shown column, tells nothing more.
   */
  private static boolean isShown(LogicalPlan plan, Set<ExprId> shown) {
    List<Expression> told =
        outputOf(plan).stream()
            .filter(column -> shown.contains(column.exprId()))
            .map(column -> definitionOf(column, plan))
            .toList();
    return !told.isEmpty()
        && outputOf(plan).stream()
            .map(column -> definitionOf(column, plan))
            .allMatch(value -> value instanceof Literal || told.contains(value));
  }

  private static Expression definitionOf(Expression value, LogicalPlan plan) {
    return value instanceof Attribute column
            && (plan instanceof Project || plan instanceof Aggregate || plan instanceof Filter)
        ? definitionOf(Nodes.aliasesOf(plan).getOrDefault(column.exprId(), column), childOf(plan))
        : value.canonicalized();
  }

  private Part of(LogicalPlan given) {
    LogicalPlan plan =
        outputOf(given).isEmpty()
            ? project(List.of(alias(Literal.TrueLiteral(), "that it exists")), given)
            : given;
    Optional<Part> encrypted = Part.encrypted(plan, query, rules);
    if (encrypted.isEmpty() && isRuled(plan)) {
      throw needsRecords("SELECT");
    }
    return encrypted.orElseGet(() -> Part.clear(plan, query));
  }

  /** Throws if the plan is a table whose rule allows no records. */
  void requireNoRuledLeaf(LogicalPlan plan, Demand demand) {
    if (Trees.childrenOf(plan).isEmpty() && isRuled(plan)) {
      throw needsRecords(demand.reason().clause());
    }
  }

  private static Refusal needsRecords(String clause) {
    return new Refusal(
        "That allows no single records or values, and the query's '%s' would show some. Ask for count, sum, avg, variance, covariance, corr or a regr_ function, of one table or of tables that are joined on clear columns."
            .formatted(clause));
  }

  /**
   * Our doubles may differ from Spark's in the last bit, which a comparison in the remainder could
   * see.
   */
  private boolean computesDoubles(LogicalPlan plan) {
    return Trees.walk(plan)
        .filter(Project.class::isInstance)
        .anyMatch(
            node ->
                expressionsOf(node).stream()
                    .flatMap(Trees::walk)
                    .anyMatch(
                        part ->
                            (part instanceof BinaryArithmetic || part instanceof Pow)
                                && CatalystTypes.fromSpark(part.dataType()).isFloating()
                                && !skeletons
                                    .clearColumns(childOf(node))
                                    .containsAll(referencesOf(part))));
  }

  /** A join may have far more rows than its tables, so each of those is better opened alone. */
  private static boolean pairsRecords(LogicalPlan plan) {
    return ProtectedUse.isInSeveralTablesOf(plan);
  }
}
