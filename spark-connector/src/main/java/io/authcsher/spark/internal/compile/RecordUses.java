package io.authcsher.spark.internal.compile;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.columns.FunctionLabel;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/**
 * Checks that a job of column functions means the same on blocks as on the records that it was
 * written for, and finds the clear columns that must then have one value in each block.
 */
public final class RecordUses {
  private static final Set<Class<?>> SAME_FOR_BLOCKS =
      Set.of(
          Project.class,
          Filter.class,
          SubqueryAlias.class,
          View.class,
          Join.class,
          Sort.class,
          Repartition.class,
          RepartitionByExpression.class,
          ResolvedHint.class,
          Aggregate.class);

  /** The columns that still are a table's own, each with the table's columns that it stands for. */
  private record Rows(boolean areRecords, Map<ExprId, Set<ExprId>> sources) {}

  private final Set<ExprId> protectedIds = new HashSet<>();
  private final Set<ExprId> scalars = new HashSet<>();

  private RecordUses() {}

  /** Returns nothing unless the plan has both column functions and a read of records. */
  public static Optional<RecordUses> of(LogicalPlan plan) {
    if (!hasColumnFunctions(plan)) {
      return Optional.empty();
    }
    RecordUses uses = new RecordUses();
    uses.rowsOf(plan);
    return Optional.of(uses).filter(found -> !found.protectedIds.isEmpty());
  }

  public static boolean hasColumnFunctions(LogicalPlan plan) {
    return Trees.walk(plan)
        .flatMap(node -> expressionsOf(node).stream())
        .flatMap(Trees::walk)
        .anyMatch(part -> FunctionLabel.of(part).isPresent());
  }

  /** Returns the columns of a read that Spark itself works on, if the node is such a read. */
  public Optional<List<String>> scalarsOf(LogicalPlan node) {
    return Optional.of(node)
        .filter(
            read ->
                read instanceof DataSourceV2Relation
                    && outputOf(read).stream()
                        .map(Attribute::exprId)
                        .anyMatch(protectedIds::contains))
        .map(
            read ->
                outputOf(read).stream()
                    .filter(column -> scalars.contains(column.exprId()))
                    .map(Attribute::name)
                    .toList());
  }

  /** Gives a node's references the types that its children's columns now have. */
  public static LogicalPlan retyped(LogicalPlan node) {
    Map<ExprId, Attribute> inputs = new HashMap<>();
    Trees.childrenOf(node)
        .forEach(child -> outputOf(child).forEach(column -> inputs.put(column.exprId(), column)));
    return (LogicalPlan)
        node.transformExpressionsUp(
            Trees.rule(
                part ->
                    part instanceof Attribute old
                            && inputs.get(old.exprId()) instanceof AttributeReference now
                        ? now.withName(old.name())
                        : part));
  }

  private Rows rowsOf(LogicalPlan node) {
    Map<ExprId, Set<ExprId>> sources = new HashMap<>();
    TableLeaf table = node instanceof DataSourceV2Relation ? TableLeaf.of(node).orElse(null) : null;
    if (table != null) {
      table.protectedAttributes().forEach(column -> protectedIds.add(column.exprId()));
      outputOf(node).forEach(column -> sources.put(column.exprId(), Set.of(column.exprId())));
      return new Rows(true, sources);
    }
    int recordInputs = 0;
    for (LogicalPlan child : Trees.childrenOf(node)) {
      Rows rows = rowsOf(child);
      recordInputs += rows.areRecords() ? 1 : 0;
      List<Attribute> given = outputOf(child);
      List<Attribute> taken = node instanceof Union ? outputOf(node) : given;
      for (int at = 0; at < given.size(); at++) {
        sources
            .computeIfAbsent(taken.get(at).exprId(), id -> new HashSet<>())
            .addAll(rows.sources().getOrDefault(given.get(at).exprId(), Set.of()));
      }
    }
    boolean records = recordInputs > 0;
    if (recordInputs > 1 && node instanceof Join) {
      throw refusal("a join of two tables' records");
    }
    if (!records || node instanceof Union) {
      return new Rows(records, records ? sources : Map.of());
    }
    if (!SAME_FOR_BLOCKS.contains(node.getClass())) {
      throw refusal(node.nodeName());
    }
    for (Expression expression : expressionsOf(node)) {
      if (node instanceof Project
          && expression instanceof Alias alias
          && alias.child() instanceof Attribute column) {
        sources.put(alias.exprId(), sources.getOrDefault(column.exprId(), Set.of()));
      } else {
        note(expression, node instanceof Project, sources);
      }
    }
    return node instanceof Aggregate ? new Rows(false, Map.of()) : new Rows(true, sources);
  }

  private void note(Expression expression, boolean takesBlocks, Map<ExprId, Set<ExprId>> sources) {
    if (expression instanceof Attribute column && !takesBlocks) {
      Set<ExprId> own = sources.getOrDefault(column.exprId(), Set.of());
      if (own.stream().anyMatch(protectedIds::contains)) {
        throw refusal("Spark's own work on the protected column " + quote(column.name()));
      }
      scalars.addAll(own);
    }
    boolean ours = FunctionLabel.of(expression).isPresent() || FunctionLabel.unwraps(expression);
    boolean isRandom =
        !expression.deterministic()
            && Trees.childrenOf(expression).stream().allMatch(Expression::deterministic);
    if (!ours
        && (expression instanceof AggregateFunction
            || expression instanceof SubqueryExpression
            || isRandom)) {
      throw refusal(expression.prettyName());
    }
    Trees.childrenOf(expression).forEach(operand -> note(operand, ours, sources));
  }

  private static InvalidInputException refusal(String step) {
    return new InvalidInputException(
        "Column functions work on blocks of records, where %s would mean something else. Write the query with Spark's own functions and give it to AuthCsher.compile, or set the read option view to blocks."
            .formatted(step));
  }
}
