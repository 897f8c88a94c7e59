package io.authcsher.spark.internal.answer;

import static io.authcsher.spark.internal.catalyst.Nodes.aggregate;
import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.attributeOf;
import static io.authcsher.spark.internal.catalyst.Nodes.childOf;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import scala.PartialFunction;

/** Moves work below a node that stays with Spark, so that less is opened for it. */
final class Sinking {
  private static final List<String> PUSHING =
      List.of("CombineFilters", "PushPredicateThroughNonJoin", "PushPredicateThroughJoin");

  private Sinking() {}

  /** Returns the plan with exactly those of its columns that are needed. */
  static LogicalPlan narrowed(LogicalPlan given, Set<ExprId> needed) {
    LogicalPlan plan = pruned(given, needed);
    return needed.containsAll(idsOf(plan)) ? plan : project(kept(outputOf(plan), needed), plan);
  }

  /**
   * Takes the columns that are not needed out of a node that would compute them, or take them by
   * position.
   */
  static LogicalPlan pruned(LogicalPlan node, Set<ExprId> needed) {
    if (needed.containsAll(idsOf(node))) {
      return node;
    }
    if (node instanceof Project) {
      return project(kept(expressionsOf(node), needed), childOf(node));
    }
    if (node instanceof Aggregate) {
      return aggregate(keysOf(node), kept(outputsOf(node), needed), childOf(node));
    }
    if (node instanceof Union) {
      List<Attribute> columns = outputOf(node);
      return node.mapChildren(
          input ->
              project(
                  IntStream.range(0, columns.size())
                      .filter(at -> needed.contains(columns.get(at).exprId()))
                      .mapToObj(outputOf(input)::get)
                      .toList(),
                  input));
    }
    return node;
  }

  /** Returns the columns that a node needs of its inputs. */
  static Set<ExprId> neededBy(LogicalPlan node, Set<ExprId> needed) {
    Set<ExprId> used =
        new HashSet<>(node instanceof Project || node instanceof Aggregate ? Set.of() : needed);
    Trees.parts(node, "references", Attribute.class).forEach(column -> used.add(column.exprId()));
    // These take their inputs' columns by position, without naming them.
    if (node instanceof Union
        || node instanceof SetOperation
        || node instanceof Distinct
        || node instanceof WithCTE
        || node.nodeName().equals("UnionLoop")) {
      Trees.childrenOf(node).forEach(input -> used.addAll(idsOf(input)));
    }
    return used;
  }

  /**
   * Moves a filter below its input where Spark would. Spark's whole rule would also move the
   * filters further down, which may be above an answer already.
   */
  @SuppressWarnings("unchecked") // Each of the rules has such a function.
  static LogicalPlan oneStep(LogicalPlan filter) {
    return PUSHING.stream()
        .map(
            rule ->
                (PartialFunction<LogicalPlan, LogicalPlan>)
                    Trees.call(
                        Trees.singleton("org.apache.spark.sql.catalyst.optimizer." + rule),
                        "applyLocally"))
        .filter(step -> step.isDefinedAt(filter))
        .findFirst()
        .map(step -> step.apply(filter))
        .orElse(filter);
  }

  /**
   * Moves what an aggregate computes from its keys and its aggregate functions into a projection
   * above it.
   */
  static LogicalPlan bareAggregates(Aggregate node) {
    Set<Expression> keys =
        keysOf(node).stream()
            .map(key -> key instanceof Alias named ? named.child() : key)
            .filter(key -> !key.foldable())
            .map(Expression::canonicalized)
            .collect(Collectors.toSet());
    Map<Expression, Expression> bare = new LinkedHashMap<>();
    List<Expression> above =
        outputsOf(node).stream()
            .map(
                output ->
                    output.transformDown(
                        Trees.rule(
                            part ->
                                part instanceof AggregateExpression
                                        || keys.contains(part.canonicalized())
                                    ? attributeOf(
                                        bare.computeIfAbsent(
                                            part.canonicalized(),
                                            absent ->
                                                part instanceof Attribute
                                                    ? part
                                                    : alias(part, Nodes.textOf(part))))
                                    : part)))
            .toList();
    return above.stream()
            .allMatch(
                output ->
                    (output instanceof Alias named ? named.child() : output) instanceof Attribute)
        ? node
        : project(above, aggregate(keysOf(node), List.copyOf(bare.values()), node.child()));
  }

  /** Makes each EXISTS of a node select a constant, since it needs none of its columns. */
  static LogicalPlan bareExists(LogicalPlan node) {
    return (LogicalPlan)
        node.transformExpressionsUp(
            Trees.rule(
                part ->
                    part instanceof Exists test
                        ? test.withNewPlan(
                            project(
                                List.of(alias(Literal.TrueLiteral(), "that it exists")),
                                test.plan()))
                        : part));
  }

  private static List<Expression> keysOf(LogicalPlan aggregate) {
    return Trees.parts(aggregate, "groupingExpressions", Expression.class);
  }

  private static List<Expression> outputsOf(LogicalPlan aggregate) {
    return Trees.parts(aggregate, "aggregateExpressions", Expression.class);
  }

  private static List<? extends Expression> kept(
      List<? extends Expression> outputs, Set<ExprId> needed) {
    return outputs.stream()
        .filter(output -> needed.contains(attributeOf(output).exprId()))
        .toList();
  }
}
