package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.conditionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.filter;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.join;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AnyValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/**
 * Tells what the consumer can know of a plan's rows. A plan's skeleton has those of its columns
 * that need no protected value, and at least every combination of their values that the plan has.
 */
final class Skeletons {
  private final IdentityHashMap<LogicalPlan, Optional<LogicalPlan>> known = new IdentityHashMap<>();

  Optional<LogicalPlan> of(LogicalPlan node) {
    Optional<LogicalPlan> skeleton = known.get(node);
    if (skeleton == null) {
      skeleton = make(node);
      known.put(node, skeleton);
    }
    return skeleton;
  }

  /** Returns the columns of the skeleton, as a set that the caller may change. */
  Set<ExprId> clearColumns(LogicalPlan node) {
    return of(node).map(Nodes::idsOf).orElseGet(HashSet::new);
  }

  /** Returns the expressions that are made of the columns alone, row by row. */
  static List<Expression> over(Set<ExprId> columns, List<Expression> expressions) {
    return expressions.stream()
        .filter(
            expression ->
                columns.containsAll(referencesOf(expression))
                    && Trees.walk(expression)
                        .noneMatch(
                            part ->
                                part instanceof SubqueryExpression
                                    || part instanceof AggregateExpression))
        .toList();
  }

  /**
   * Returns the expressions with NULL in place of a failure. A skeleton has rows that its plan
   * drops, and those must not fail the query.
   */
  static List<Expression> tried(List<Expression> expressions) {
    return expressions.stream().map(Skeletons::tried).toList();
  }

  private static Expression tried(Expression part) {
    if (part instanceof Attribute || part.foldable()) {
      return part;
    }
    // These cannot fail, and Spark must see them to choose a join and to skip files.
    if (part instanceof Alias
        || part instanceof BinaryComparison
        || part instanceof And
        || part instanceof Or
        || part instanceof Not
        || part instanceof In
        || part instanceof IsNull
        || part instanceof IsNotNull) {
      return part.mapChildren(Skeletons::tried);
    }
    // Spark computes an operand that two expressions share ahead of both, so it needs its own
    // guard.
    return new TryEval(
        part instanceof HigherOrderFunction || part instanceof RuntimeReplaceable
            ? part
            : part.mapChildren(Skeletons::tried));
  }

  /** Returns false if two runs of the plan may differ, since it depends on an order of rows. */
  static boolean isRepeatable(LogicalPlan plan) {
    return Plans.nodesOf(plan)
        .noneMatch(
            node ->
                node instanceof GlobalLimit
                    || node instanceof Offset
                    || node instanceof Sample
                    || expressionsOf(node).stream()
                        .flatMap(Trees::walk)
                        .anyMatch(Skeletons::picksByOrder));
  }

  private static boolean picksByOrder(Expression part) {
    if (part instanceof WindowExpression window) {
      // Rows that tie have one rank, and a frame of a range or of all rows takes them together.
      return !(window.windowFunction() instanceof RankLike
          || (window.windowFunction() instanceof AggregateExpression
              && window.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
              && (frame.frameType() instanceof RangeFrame$ || frame.isUnbounded())));
    }
    return part instanceof First
        || part instanceof Last
        || part instanceof AnyValue
        || part instanceof MaxMinBy
        || part instanceof Mode
        || part instanceof Collect;
  }

  private Optional<LogicalPlan> make(LogicalPlan node) {
    if (Trees.childrenOf(node).isEmpty()) {
      return Optional.of(TableLeaf.of(node).map(Skeletons::clearCopy).orElse(node));
    }
    if (node instanceof Join pair) {
      return joined(pair);
    }
    if (node instanceof Union) {
      return united(node);
    }
    Optional<LogicalPlan> below = of(childOf(node));
    if (node instanceof Project) {
      return below.map(rows -> project(tried(over(idsOf(rows), expressionsOf(node))), rows));
    }
    if (node instanceof Filter) {
      return below.map(rows -> filter(tried(over(idsOf(rows), conditionsOf(node))), rows));
    }
    if (node instanceof Aggregate) {
      return below.flatMap(
          rows -> {
            List<Expression> keys =
                over(idsOf(rows), Trees.parts(node, "aggregateExpressions", Expression.class));
            // An aggregate without keys has a row even if its input has none.
            return keys.isEmpty()
                    || Trees.parts(node, "groupingExpressions", Expression.class).isEmpty()
                ? Optional.empty()
                : Optional.of(new Distinct(project(tried(keys), rows)));
          });
    }
    return node instanceof Sort
            || node instanceof GlobalLimit
            || node instanceof LocalLimit
            || node instanceof Offset
            || node instanceof Window
        ? below
        : Optional.empty();
  }

  /** A union's column is clear if it is clear in every input. */
  private Optional<LogicalPlan> united(LogicalPlan node) {
    List<LogicalPlan> inputs = Trees.childrenOf(node);
    List<Integer> clear =
        new ArrayList<>(IntStream.range(0, outputOf(node).size()).boxed().toList());
    for (LogicalPlan input : inputs) {
      Set<ExprId> own = clearColumns(input);
      List<Attribute> columns = outputOf(input);
      clear.removeIf(at -> !own.contains(columns.get(at).exprId()));
    }
    return clear.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Nodes.union(
                inputs.stream()
                    .map(
                        input ->
                            project(
                                clear.stream().map(outputOf(input)::get).toList(),
                                of(input).orElseThrow()))
                    .toList()));
  }

  private Optional<LogicalPlan> joined(Join node) {
    Optional<LogicalPlan> left = of(node.left());
    Optional<LogicalPlan> right = of(node.right());
    JoinType type = node.joinType();
    if (type instanceof FullOuter$) {
      return Optional.empty();
    }
    if (type instanceof RightOuter$ || (type instanceof InnerLike && left.isEmpty())) {
      return right;
    }
    if (left.isEmpty()
        || right.isEmpty()
        || !(type instanceof InnerLike || type instanceof LeftSemi$)) {
      return left;
    }
    Set<ExprId> columns = idsOf(left.get());
    columns.addAll(idsOf(right.get()));
    List<Expression> conditions = over(columns, conditionsOf(node));
    // A join on protected values alone must not become a product of the two sides.
    return conditions.isEmpty() && !conditionsOf(node).isEmpty()
        ? left
        : Optional.of(join(left.get(), right.get(), type, tried(conditions)));
  }

  /**
   * A fresh leaf keeps the skeleton from being taken for a use of the table's protected columns.
   */
  private static LogicalPlan clearCopy(TableLeaf leaf) {
    LogicalPlan copy = ((MultiInstanceRelation) leaf.plan()).newInstance();
    List<Attribute> columns = outputOf(leaf.plan());
    List<Attribute> copies = outputOf(copy);
    List<Attribute> protectedOnes = leaf.protectedAttributes();
    return project(
        IntStream.range(0, columns.size())
            .filter(at -> !protectedOnes.contains(columns.get(at)))
            .mapToObj(at -> aliasAs(copies.get(at), columns.get(at)))
            .toList(),
        copy);
  }
}
