package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.ProtectedUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/** The inner joins at the top of a plan, with the projections between them written out. */
final class JoinTree {
  private final List<LogicalPlan> factors = new ArrayList<>();
  private final List<Expression> conditions = new ArrayList<>();
  private final List<Join> protectedTests = new ArrayList<>();
  private final Map<ExprId, Expression> aliases = new HashMap<>();
  private final LogicalPlan root;

  JoinTree(LogicalPlan plan) {
    this.root = read(plan);
  }

  /** Returns the plans that are joined. */
  List<LogicalPlan> factors() {
    return factors;
  }

  /** Returns the conditions of the filters and joins that remain in the tree. */
  List<Expression> conditions() {
    return conditions;
  }

  /**
   * Returns the semi-joins and anti-joins whose right side uses protected columns. They are taken
   * out of the tree, and give the same rows when they are applied on top of it.
   */
  List<Join> protectedTests() {
    return protectedTests;
  }

  /** Restates an expression of the plan's columns over those of the factors. */
  Expression inlined(Expression expression) {
    return Nodes.substituted(expression, aliases);
  }

  /** Returns the tree with other factors. */
  LogicalPlan over(UnaryOperator<LogicalPlan> change) {
    return over(root, change);
  }

  private LogicalPlan over(LogicalPlan node, UnaryOperator<LogicalPlan> change) {
    return factors.contains(node)
        ? change.apply(node)
        : node.mapChildren(child -> over(child, change));
  }

  private LogicalPlan read(LogicalPlan node) {
    if (node instanceof Join pair && pair.joinType() instanceof InnerLike) {
      return kept(withChildren(node, read(pair.left()), read(pair.right())));
    }
    if (node instanceof Join test
        && (test.joinType() instanceof LeftSemi$ || test.joinType() instanceof LeftAnti$)) {
      LogicalPlan left = read(test.left());
      if (!ProtectedUse.isIn(Demand.narrowed(test.right(), referencesOf(expressionsOf(test))))) {
        return kept(withChildren(node, left, test.right()));
      }
      protectedTests.add((Join) test.mapExpressions(this::inlined));
      return left;
    }
    if ((node instanceof Project || node instanceof Filter)
        && Trees.walk(node).anyMatch(Join.class::isInstance)) {
      LogicalPlan rows = read(childOf(node));
      Nodes.aliasesOf(node).forEach((column, value) -> aliases.put(column, inlined(value)));
      return node instanceof Filter ? kept(withChildren(node, rows)) : rows;
    }
    factors.add(node);
    return node;
  }

  private LogicalPlan kept(LogicalPlan node) {
    LogicalPlan restated = (LogicalPlan) node.mapExpressions(this::inlined);
    conditions.addAll(expressionsOf(restated));
    return restated;
  }
}
