package io.authcsher.spark.internal.columns;

import static io.authcsher.spark.internal.catalyst.Nodes.expressionsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.lake.internal.protocol.value.TwinDemand;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.jspecify.annotations.Nullable;

/**
 * Follows each encrypted column of a plan from its source to its uses, to find which of its twins
 * the job needs. A use that it does not understand needs them all.
 */
public final class ColumnDemands {
  private static final Set<String> AGGREGATES = Set.of("he_sum", "he_count", "he_avg", "he_var");

  /**
   * Says what an expression may hold.
   *
   * @param sources the columns whose exact twins are still in it
   * @param computed whether it may also hold values without an exact twin
   * @param aggregated whether it may hold released aggregates
   * @param combined whether a union or a join has brought other records to the sources' own
   */
  private record Flow(Set<ExprId> sources, boolean computed, boolean aggregated, boolean combined) {
    static final Flow COMPUTED = new Flow(Set.of(), true, false, false);

    Flow or(Flow other) {
      Set<ExprId> both = new HashSet<>(sources);
      both.addAll(other.sources);
      return new Flow(both, computed || other.computed, aggregated || other.aggregated, true);
    }
  }

  private final Predicate<LogicalPlan> hasTwins;
  private final Map<ExprId, TwinDemand> demands = new HashMap<>();
  // The room that a column's aggregates take, if any of them turns out to be opened.
  private final Map<ExprId, TwinDemand> ifExact = new HashMap<>();
  private boolean anyUnknownUse;

  private ColumnDemands(Predicate<LogicalPlan> hasTwins) {
    this.hasTwins = hasTwins;
  }

  /** Analyses a plan whose result is opened. The test finds the reads that named no precision. */
  public static ColumnDemands of(LogicalPlan plan, Predicate<LogicalPlan> hasTwins) {
    ColumnDemands analysis = new ColumnDemands(hasTwins);
    Map<ExprId, Flow> flows = analysis.flowsOf(plan);
    for (Attribute column : outputOf(plan)) {
      Flow flow = flows.get(column.exprId());
      if (flow != null && EncryptedColumns.isEncrypted(column.dataType())) {
        analysis.demand(flow, TwinDemand.EXACT);
      } else if (flow != null) {
        analysis.useInUnknownWay(flow);
      }
    }
    return analysis;
  }

  /** Returns the demands on those of a read's columns that the job uses, by name. */
  public Map<String, TwinDemand> on(LogicalPlan read) {
    Map<String, TwinDemand> byName = new HashMap<>();
    for (Attribute column : outputOf(read)) {
      TwinDemand demand = demands.get(column.exprId());
      if (demand != null) {
        byName.put(
            column.name(),
            demand.exact() ? demand.and(ifExact.getOrDefault(column.exprId(), demand)) : demand);
      }
    }
    return byName;
  }

  /** Returns true if ciphertexts go anywhere but into column functions and opened columns. */
  public boolean hasUnknownUse() {
    return anyUnknownUse;
  }

  /** Returns the flows of those of a node's columns that hold ciphertexts. */
  private Map<ExprId, Flow> flowsOf(LogicalPlan node) {
    List<LogicalPlan> children = Trees.childrenOf(node);
    Map<ExprId, Flow> flows =
        node instanceof Union ? united(node, children) : passedOn(node, children);
    Map<ExprId, Flow> visible = new HashMap<>();
    for (Attribute column : outputOf(node)) {
      Flow flow = flows.remove(column.exprId());
      if (flow != null) {
        visible.put(column.exprId(), flow);
      } else if (EncryptedColumns.isEncrypted(column.dataType())) {
        visible.putIfAbsent(
            column.exprId(),
            hasTwins.test(node)
                ? new Flow(Set.of(column.exprId()), false, false, false)
                : Flow.COMPUTED);
      }
    }
    // Other nodes, such as a script or a common table, can take a column without naming it.
    if (!(node instanceof Project || node instanceof Aggregate || node instanceof Join)) {
      flows.values().forEach(this::useInUnknownWay);
    }
    return visible;
  }

  private Map<ExprId, Flow> united(LogicalPlan union, List<LogicalPlan> children) {
    List<Attribute> columns = outputOf(union);
    Map<ExprId, Flow> flows = new HashMap<>();
    for (LogicalPlan child : children) {
      Map<ExprId, Flow> ofChild = flowsOf(child);
      List<Attribute> given = outputOf(child);
      for (int at = 0; at < columns.size(); at++) {
        Flow flow = ofChild.get(given.get(at).exprId());
        if (flow != null) {
          flows.merge(columns.get(at).exprId(), flow, Flow::or);
        }
      }
    }
    return flows;
  }

  private Map<ExprId, Flow> passedOn(LogicalPlan node, List<LogicalPlan> children) {
    Map<ExprId, Flow> flows = new HashMap<>();
    children.forEach(
        child -> flowsOf(child).forEach((id, flow) -> flows.merge(id, flow, Flow::or)));
    if (node instanceof Join || node instanceof Generate) {
      flows.replaceAll(
          (id, flow) -> new Flow(flow.sources(), flow.computed(), flow.aggregated(), true));
    }
    if (children.isEmpty()) {
      return flows;
    }
    Map<ExprId, Flow> made = new HashMap<>();
    for (Expression expression : expressionsOf(node)) {
      Flow flow = flowOf(expression, flows);
      if (flow == null) {
        continue;
      }
      if ((node instanceof Project || node instanceof Aggregate)
          && expression instanceof NamedExpression column) {
        made.put(column.exprId(), flow);
      } else {
        useInUnknownWay(flow);
      }
    }
    flows.putAll(made);
    return flows;
  }

  /** Returns null for an expression that holds no ciphertext. */
  private @Nullable Flow flowOf(Expression expression, Map<ExprId, Flow> columns) {
    if (expression instanceof Attribute column) {
      return columns.get(column.exprId());
    }
    List<Flow> operands = new ArrayList<>();
    String function = FunctionLabel.of(expression).map(FunctionLabel::function).orElse(null);
    for (Expression operand : operandsOf(expression, function != null)) {
      Flow flow = flowOf(operand, columns);
      if (flow != null) {
        operands.add(flow);
      }
    }
    if (operands.isEmpty()) {
      return null;
    }
    if (operands.size() == 1 && isWrapper(expression)) {
      return operands.get(0);
    }
    if (function == null) {
      operands.forEach(this::useInUnknownWay);
      return Flow.COMPUTED;
    }
    if (AGGREGATES.contains(function) && !operands.get(0).aggregated()) {
      return aggregate(operands.get(0), function.equals("he_var"));
    }
    operands.forEach(operand -> demand(operand, TwinDemand.APPROXIMATE));

    return Flow.COMPUTED;
  }

  private Flow aggregate(Flow rows, boolean variance) {
    TwinDemand exact = new TwinDemand(false, true, variance, rows.combined());
    if (rows.computed()) {
      demand(rows, TwinDemand.APPROXIMATE);
    }

    rows.sources().forEach(id -> ifExact.merge(id, exact, TwinDemand::and));
    return new Flow(rows.sources(), rows.computed(), true, rows.combined());
  }

  private void useInUnknownWay(Flow flow) {
    anyUnknownUse = true;
    demand(flow, TwinDemand.UNKNOWN);
  }

  private void demand(Flow flow, TwinDemand demand) {
    flow.sources().forEach(id -> demands.merge(id, demand, TwinDemand::and));
  }

  /** A function of several columns takes them as one array. */
  private static List<Expression> operandsOf(Expression expression, boolean isColumnFunction) {
    return Trees.childrenOf(expression).stream()
        .flatMap(
            operand ->
                isColumnFunction && operand instanceof CreateArray
                    ? Trees.childrenOf(operand).stream()
                    : Stream.of(operand))
        .toList();
  }

  /** Returns true for an expression that only names, wraps or unwraps a value. */
  private static boolean isWrapper(Expression expression) {
    return expression instanceof Alias
        || expression instanceof AggregateExpression
        || expression instanceof GetStructField
        || FunctionLabel.unwraps(expression)
        || ((expression instanceof CreateNamedStruct || expression instanceof Cast)
            && EncryptedColumns.isEncrypted(expression.dataType()));
  }
}
