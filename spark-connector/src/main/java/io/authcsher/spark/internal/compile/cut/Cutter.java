package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.attributeOf;
import static io.authcsher.spark.internal.catalyst.Nodes.conditionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.filter;
import static io.authcsher.spark.internal.catalyst.Nodes.hasSubquery;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;
import static java.util.Objects.requireNonNull;

import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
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
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/**
 * Cuts a normalised plan from the top. The first plan on each path that can be a part becomes one,
 * and what lies above the parts is the remainder.
 */
record Cutter(Parts parts, Skeletons skeletons) {
  /** Returns the remainder of a plan, which has at least the columns that are needed. */
  LogicalPlan cut(LogicalPlan given, Demand demand) {
    LogicalPlan narrow = Demand.narrowed(given, demand.needed());
    Optional<LogicalPlan> leaf = parts.use(narrow, demand);
    if (leaf.isPresent()) {
      return leaf.get();
    }
    parts.requireNoRuledLeaf(given, demand);
    if (Trees.childrenOf(given).isEmpty()) {
      throw Refusal.ofQuery(
          "the application would need a column of a type that a result cannot have",
          "Cast it to a number, a date or text.");
    }
    if (given instanceof Aggregate) {
      return new AggregateCutter(this, (Aggregate) narrow).cut(demand);
    }
    if (given instanceof Project) {
      return leftToApplication(divided((Project) narrow), demand);
    }
    if (given instanceof Filter rows) {
      return leftToApplication(divided(rows, demand), demand);
    }
    if (given instanceof GlobalLimit || given instanceof Offset) {
      Optional<Project> lifted = Reorderings.lifted(narrow).filter(top -> parts.fits(inputOf(top)));
      if (lifted.isPresent()) {
        return cut(lifted.get(), demand);
      }
    }
    return leftToApplication(given, demand);
  }

  /** Puts the node into the remainder, and cuts its inputs and subqueries. */
  LogicalPlan leftToApplication(LogicalPlan node, Demand given) {
    Demand demand = clauseOf(node).map(given::because).orElse(given);
    return over(
        node, demand, child -> cut(Trees.childrenOf(node).get(child), demand.below(node, child)));
  }

  /** Puts the node into the remainder, over inputs that are cut already. */
  LogicalPlan over(LogicalPlan node, Demand demand, IntFunction<LogicalPlan> inputs) {
    return Nodes.withSubqueries(
        withChildren(
            node,
            IntStream.range(0, Trees.childrenOf(node).size())
                .mapToObj(inputs)
                .toArray(LogicalPlan[]::new)),
        subquery -> cut(subquery, demand.ofSubquery(subquery)));
  }

  /** Returns the first of a node's expressions that needs more than a row's clear values. */
  Optional<String> clauseOf(LogicalPlan node) {
    if (node instanceof Aggregate || node instanceof Expand) {
      return Optional.empty();
    }
    Set<ExprId> clear = new HashSet<>();
    Trees.childrenOf(node).forEach(child -> clear.addAll(skeletons.clearColumns(child)));
    String keyword =
        node instanceof Filter
            ? "WHERE "
            : node instanceof Join ? "ON " : node instanceof Sort ? "ORDER BY " : "";
    return conditionsOf(node).stream()
        .filter(
            part ->
                !((part instanceof Alias named ? named.child() : part) instanceof Attribute)
                    || node instanceof Filter)
        .filter(
            part ->
                node instanceof Window
                    || hasSubquery(part)
                    || !clear.containsAll(referencesOf(part)))
        .findFirst()
        .map(part -> keyword + Nodes.textOf(part));
  }

  /** Moves the outputs that a part can compute into a projection of their own. */
  private LogicalPlan divided(Project node) {
    if (!parts.fits(inputOf(node))) {
      return node;
    }
    List<Expression> upper = new ArrayList<>();
    List<Expression> lower = new ArrayList<>();
    for (Expression output : expressionsOf(node)) {
      boolean early =
          output instanceof Alias named
              && !(named.child() instanceof Attribute)
              && parts.fits(project(List.of(output), node.child()));
      upper.add(early ? attributeOf(output) : output);
      if (early) {
        lower.add(output);
      }
    }
    if (lower.isEmpty()) {
      return node;
    }
    Set<ExprId> used = referencesOf(upper);
    outputOf(node.child()).stream()
        .filter(column -> used.contains(column.exprId()))
        .distinct()
        .forEach(lower::add);
    LogicalPlan early = project(lower, node.child());
    return parts.fits(early) ? project(upper, early) : node;
  }

  /** Moves the conditions that the consumer can apply into a filter of their own. */
  private LogicalPlan divided(Filter node, Demand demand) {
    Set<ExprId> used = demand.below(node, 0).needed();
    Map<Boolean, List<Expression>> early =
        conditionsOf(node).stream()
            .collect(
                Collectors.partitioningBy(
                    test ->
                        parts.fits(Demand.narrowed(new Filter(test, node.child()), used))
                            || !Skeletons.over(skeletons.clearColumns(node.child()), List.of(test))
                                .isEmpty()));
    List<Expression> late = requireNonNull(early.get(false));
    return late.isEmpty()
        ? node
        : filter(late, filter(requireNonNull(early.get(true)), node.child()));
  }

  private static LogicalPlan inputOf(Project node) {
    return Demand.narrowed(node.child(), referencesOf(expressionsOf(node)));
  }
}
