package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aggregate;

import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.types.DataTypes;

/** Spark analyses a part again, and would then take a constant integer key for a position. */
final class Ordinals {
  private Ordinals() {}

  /** Returns the plan with TRUE for each such key, since all constants sort and group alike. */
  static LogicalPlan avoidedIn(LogicalPlan plan) {
    return Plans.rewrite(plan, Ordinals::withOtherKeys);
  }

  private static LogicalPlan withOtherKeys(LogicalPlan node) {
    if (node instanceof Sort) {
      return (LogicalPlan) node.mapExpressions(order -> order.mapChildren(Ordinals::otherKey));
    }
    if (!(node instanceof Aggregate groups)) {
      return node;
    }
    List<Expression> keys = Trees.parts(groups, "groupingExpressions", Expression.class);
    return aggregate(
        keys.stream().map(Ordinals::otherKey).toList(),
        Trees.parts(groups, "aggregateExpressions", Expression.class),
        groups.child());
  }

  private static Expression otherKey(Expression key) {
    return key.foldable() && key.dataType().equals(DataTypes.IntegerType)
        ? Literal.TrueLiteral()
        : key;
  }
}
