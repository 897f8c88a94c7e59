package io.authcsher.spark.internal.read;

import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/** Finds the tables whose protected columns a query uses. Spark can read the others by itself. */
public final class ProtectedUse {
  private ProtectedUse() {}

  /** Returns true if the plan or one of its subqueries uses a protected column. */
  public static boolean isIn(LogicalPlan plan) {
    try {
      return !leavesOf(plan).isEmpty();
    } catch (Refusal inSubquery) {
      return true;
    }
  }

  /** The plan must have no subquery that uses a protected column. */
  public static boolean isInSeveralTablesOf(LogicalPlan plan) {
    return leavesOf(plan).size() > 1;
  }

  /**
   * Returns the leaves of the query itself.
   *
   * @throws Refusal if a subquery in an expression uses a protected column of its own tables
   */
  public static List<TableLeaf> leavesOf(LogicalPlan query) {
    return leavesOf(query, true);
  }

  private static List<TableLeaf> leavesOf(LogicalPlan query, boolean returnsColumns) {
    List<Expression> parts =
        Stream.concat(
                returnsColumns ? outputOf(query) : Stream.empty(),
                Trees.walk(query).flatMap(ProtectedUse::usedBy))
            .flatMap(Trees::walk)
            .toList();
    for (Expression part : parts) {
      if (part instanceof SubqueryExpression subquery
          && !leavesOf(subquery.plan(), !(subquery instanceof Exists)).isEmpty()) {
        throw Refusal.ofQuery(
            "a subquery in an expression uses a protected column",
            "Run the subquery as a query of its own, and use its opened result.");
      }
    }
    Set<ExprId> used =
        parts.stream()
            .filter(Attribute.class::isInstance)
            .map(attribute -> ((Attribute) attribute).exprId())
            .collect(Collectors.toSet());
    return Trees.walk(query)
        .flatMap(node -> TableLeaf.of(node).stream())
        .filter(
            leaf ->
                leaf.protectedAttributes().stream().map(Attribute::exprId).anyMatch(used::contains))
        .toList();
  }

  private static Stream<Expression> usedBy(LogicalPlan node) {
    List<LogicalPlan> children = Trees.childrenOf(node);
    if (children.isEmpty()) {
      return Stream.empty();
    }
    // These take their inputs' columns by position, without naming them.
    if (node instanceof Union || node instanceof SetOperation || node instanceof Distinct) {
      return children.stream().flatMap(ProtectedUse::outputOf);
    }
    // A projection that only passes a column on does not use it.
    return Trees.parts(node, "expressions", Expression.class).stream()
        .filter(expression -> !(node instanceof Project && expression instanceof Attribute));
  }

  private static Stream<Expression> outputOf(LogicalPlan node) {
    return Trees.parts(node, "output", Expression.class).stream();
  }
}
