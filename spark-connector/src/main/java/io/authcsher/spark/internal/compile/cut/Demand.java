package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aggregate;
import static io.authcsher.spark.internal.catalyst.Nodes.attributeOf;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/**
 * Says what the remainder above a plan asks of it.
 *
 * @param needed the columns that it uses
 * @param shown the columns that the answer has as they are, for every row of the plan
 */
record Demand(Set<ExprId> needed, Set<ExprId> shown, Restriction restriction, Reason reason) {
  /** Returns the plan with no column but those, if it has any others. */
  static LogicalPlan narrowed(LogicalPlan plan, Set<ExprId> columns) {
    if (columns.containsAll(idsOf(plan))) {
      return plan;
    }
    Predicate<Expression> isKept = output -> columns.contains(attributeOf(output).exprId());
    if (plan instanceof Aggregate) {
      return aggregate(
          Trees.parts(plan, "groupingExpressions", Expression.class),
          Trees.parts(plan, "aggregateExpressions", Expression.class).stream()
              .filter(isKept)
              .toList(),
          childOf(plan));
    }
    return plan instanceof Project
        ? project(expressionsOf(plan).stream().filter(isKept).toList(), childOf(plan))
        : project(outputOf(plan).stream().filter(isKept).toList(), plan);
  }

  Demand because(String clause) {
    return because(new Reason(clause, reason.advice()));
  }

  Demand because(Reason other) {
    return new Demand(needed, shown, restriction, other);
  }

  /** Returns the demand on a subquery, whose rows the answer does not show. */
  Demand ofSubquery(LogicalPlan plan) {
    return new Demand(idsOf(plan), Set.of(), restriction.none(), reason);
  }

  /** Returns the demand on a child of a node that the application runs. */
  Demand below(LogicalPlan node, int child) {
    LogicalPlan input = Trees.childrenOf(node).get(child);
    Set<ExprId> used = idsOf(input);
    // Other nodes take their inputs' columns by position.
    if (node instanceof Project
        || node instanceof Aggregate
        || node instanceof Filter
        || node instanceof Join
        || node instanceof Sort
        || node instanceof Window
        || node instanceof Expand
        || node instanceof GlobalLimit
        || node instanceof LocalLimit
        || node instanceof Offset) {
      Set<ExprId> named = referencesOf(expressionsOf(node));
      used.removeIf(column -> !needed.contains(column) && !named.contains(column));
    }
    return new Demand(used, shownBelow(node, input), restriction.below(node, child), reason);
  }

  private Set<ExprId> shownBelow(LogicalPlan node, LogicalPlan input) {
    Set<ExprId> columns = new HashSet<>();
    if (node instanceof Union) {
      List<Attribute> united = outputOf(node);
      List<Attribute> given = outputOf(input);
      IntStream.range(0, united.size())
          .filter(at -> shown.contains(united.get(at).exprId()))
          .forEach(at -> columns.add(given.get(at).exprId()));
    } else if (node instanceof Project) {
      for (Expression output : expressionsOf(node)) {
        if (shown.contains(attributeOf(output).exprId())
            && (output instanceof Alias named ? named.child() : output)
                instanceof Attribute column) {
          columns.add(column.exprId());
        }
      }
    } else if ((node instanceof Window || node instanceof Sort)
        && Trees.walk(input).noneMatch(Union.class::isInstance)) {
      // With a union below, the columns do not count as shown. A window or a sort hides which input
      // each row came from, and the union's parts would tell that.
      columns.addAll(shown);
    }
    return columns;
  }
}
