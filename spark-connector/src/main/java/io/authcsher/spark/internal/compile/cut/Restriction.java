package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.aliasesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.conditionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.filter;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.join;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;
import static io.authcsher.spark.internal.catalyst.Nodes.referencesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.substituted;
import static io.authcsher.spark.internal.catalyst.Nodes.withChildren;
import static io.authcsher.spark.internal.compile.cut.Skeletons.tried;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Union;

/**
 * Says what the rest of a query demands of a plan's rows in clear values. A row makes no difference
 * to the answer unless it meets the conditions with some row of each of the other plans, so the
 * consumer need not retrieve it, and the application need not see it.
 *
 * @param others skeletons of what the plan is joined to, whose columns have ids of their own
 */
record Restriction(Skeletons skeletons, List<LogicalPlan> others, List<Expression> conditions) {
  Restriction none() {
    return new Restriction(skeletons, List.of(), List.of());
  }

  /** Returns what follows for a child of the node that this restricts. */
  Restriction below(LogicalPlan node, int child) {
    if (node instanceof Join pair) {
      return belowJoin(pair, child == 0);
    }
    if (node instanceof Filter) {
      return and(conditionsOf(node)).on(childOf(node));
    }
    if (node instanceof Union) {
      LogicalPlan input = Trees.childrenOf(node).get(child);
      Map<ExprId, Expression> columns = new HashMap<>();
      Iterator<Attribute> given = outputOf(input).iterator();
      outputOf(node).forEach(column -> columns.put(column.exprId(), given.next()));
      return restated(columns).on(input);
    }
    // A test of an aggregate's keys drops whole groups. A limit or a window needs all of its rows.
    boolean passes =
        node instanceof Project
            || node instanceof Sort
            || (node instanceof Aggregate
                && !Trees.parts(node, "groupingExpressions", Expression.class).isEmpty());
    if (!passes) {
      return none();
    }
    return restated(aliasesOf(node)).on(childOf(node));
  }

  private Restriction restated(Map<ExprId, Expression> columns) {
    return new Restriction(
        skeletons, others, conditions.stream().map(test -> substituted(test, columns)).toList());
  }

  /** Returns the plan with filters and semi-joins below its aggregate, or else the plan itself. */
  LogicalPlan applyTo(LogicalPlan plan) {
    if (conditions.isEmpty()) {
      return plan;
    }
    if (plan instanceof Filter) {
      return withChildren(plan, applyTo(childOf(plan)));
    }
    if (plan instanceof Project || plan instanceof Sort || plan instanceof Aggregate) {
      return withChildren(plan, below(plan, 0).applyTo(childOf(plan)));
    }
    Set<ExprId> own = idsOf(plan);
    LogicalPlan restricted = filter(tried(Skeletons.over(own, conditions)), plan);
    for (LogicalPlan partner : partners()) {
      Set<ExprId> columns = idsOf(partner);
      List<Expression> inner = Skeletons.over(columns, conditions);
      columns.addAll(own);
      List<Expression> links = new ArrayList<>(Skeletons.over(columns, conditions));
      links.removeAll(inner);
      links.removeAll(Skeletons.over(own, conditions));
      if (!links.isEmpty()) {
        restricted =
            join(restricted, filter(tried(inner), partner), LeftSemi$.MODULE$, tried(links));
      }
    }
    return restricted;
  }

  /** Joins those of the others that a condition connects, so that no product is needless. */
  private List<LogicalPlan> partners() {
    List<LogicalPlan> partners = new ArrayList<>(others);
    for (Expression test : Skeletons.over(columnsOfOthers(), conditions)) {
      Set<ExprId> used = referencesOf(test);
      List<LogicalPlan> connected =
          partners.stream().filter(other -> !Collections.disjoint(idsOf(other), used)).toList();
      partners.removeAll(connected);
      connected.stream()
          .reduce((a, b) -> join(a, b, Inner$.MODULE$, List.of()))
          .ifPresent(partners::add);
    }
    return partners;
  }

  private Restriction belowJoin(Join node, boolean isLeft) {
    JoinType type = node.joinType();
    LogicalPlan side = isLeft ? node.left() : node.right();
    if (type instanceof FullOuter$) {
      return none();
    }
    boolean needsMatch =
        type instanceof InnerLike
            || type instanceof LeftSemi$
            || isLeft == (type instanceof RightOuter$);
    Optional<LogicalPlan> sibling = skeletons.of(isLeft ? node.right() : node.left());
    if (!needsMatch || sibling.isEmpty()) {
      return on(side);
    }
    Map<ExprId, Expression> renamed = new HashMap<>();
    List<Expression> copies = new ArrayList<>();
    for (Attribute column : outputOf(sibling.get())) {
      Alias copy = alias(column, column.name());
      copies.add(copy);
      renamed.put(column.exprId(), copy.toAttribute());
    }
    // A test above an outer join sees NULLs where a row has no match, so only clear columns of the
    // join itself may count, and those are of the side that it keeps.
    return new Restriction(
            skeletons,
            Stream.concat(others.stream(), Stream.of(project(copies, sibling.get()))).toList(),
            on(node).and(conditionsOf(node)).conditions.stream()
                .map(test -> substituted(test, renamed))
                .toList())
        .on(side);
  }

  private Restriction and(List<Expression> more) {
    return new Restriction(
        skeletons, others, Stream.concat(conditions.stream(), more.stream()).toList());
  }

  /** Leaves out the conditions that the consumer cannot test on the plan's rows. */
  private Restriction on(LogicalPlan plan) {
    Set<ExprId> columns = skeletons.clearColumns(plan);
    columns.addAll(columnsOfOthers());
    return new Restriction(
        skeletons,
        others,
        Skeletons.over(columns, conditions).stream()
            .filter(test -> !referencesOf(test).isEmpty())
            .toList());
  }

  private Set<ExprId> columnsOfOthers() {
    return others.stream().flatMap(other -> idsOf(other).stream()).collect(Collectors.toSet());
  }
}
