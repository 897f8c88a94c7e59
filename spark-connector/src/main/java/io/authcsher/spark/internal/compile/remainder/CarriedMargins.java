package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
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
import org.apache.spark.sql.types.DataTypes;

/**
 * A remainder with further columns, which hold the margins of the noised values that it passes on
 * unchanged.
 *
 * @param margins by the id of the value
 */
record CarriedMargins(LogicalPlan plan, Map<ExprId, Attribute> margins) {
  /** Takes a test of whether a column of a part has noise. Its leaves get their margins last. */
  static CarriedMargins of(LogicalPlan node, BiPredicate<Integer, Integer> noised) {
    if (node instanceof CTERelationRef) {
      return ofLeaf(node, noised);
    }
    if (!(node instanceof Project || node instanceof Union || keepsColumns(node))) {
      return new CarriedMargins(node, Map.of());
    }
    List<CarriedMargins> inputs =
        Trees.childrenOf(node).stream().map(child -> of(child, noised)).toList();
    if (node instanceof Project) {
      return inputs.get(0).projected(Nodes.expressionsOf(node));
    }
    if (node instanceof Union) {
      return united(node, inputs);
    }
    LogicalPlan wider =
        Nodes.withChildren(
            node, inputs.stream().map(CarriedMargins::plan).toArray(LogicalPlan[]::new));
    Map<ExprId, Attribute> margins = new HashMap<>();
    inputs.forEach(input -> margins.putAll(input.margins));
    Set<ExprId> given = Nodes.idsOf(wider);
    margins.values().removeIf(margin -> !given.contains(margin.exprId()));
    return new CarriedMargins(wider, margins);
  }

  /** Returns a new column with a value's margin, which is NULL if that is not known. */
  Alias marginOf(Attribute value) {
    Expression margin = margins.get(value.exprId());
    return Nodes.alias(margin == null ? new Literal(null, DataTypes.DoubleType) : margin, "margin");
  }

  private static CarriedMargins ofLeaf(LogicalPlan leaf, BiPredicate<Integer, Integer> noised) {
    int part = SparkRemainder.numberOf(leaf);
    List<Attribute> values = outputOf(leaf);
    List<Attribute> columns = new ArrayList<>(values);
    Map<ExprId, Attribute> margins = new HashMap<>();
    for (int at = 0; at < values.size(); at++) {
      if (noised.test(part, at)) {
        Attribute margin =
            Nodes.attribute("margin", DataTypes.DoubleType, true, NamedExpression.newExprId());
        columns.add(margin);
        margins.put(values.get(at).exprId(), margin);
      }
    }
    return new CarriedMargins(SparkRemainder.leaf(part, columns), margins);
  }

  private CarriedMargins projected(List<Expression> outputs) {
    List<Expression> columns = new ArrayList<>(outputs);
    Map<ExprId, Attribute> kept = new HashMap<>();
    for (Expression output : outputs) {
      if ((output instanceof Alias named ? named.child() : output) instanceof Attribute value
          && margins.containsKey(value.exprId())) {
        Alias margin = marginOf(value);
        columns.add(margin);
        kept.put(Nodes.attributeOf(output).exprId(), margin.toAttribute());
      }
    }
    return new CarriedMargins(Nodes.project(columns, plan), kept);
  }

  private static CarriedMargins united(LogicalPlan union, List<CarriedMargins> inputs) {
    List<LogicalPlan> aligned = new ArrayList<>();
    for (int at = 0; at < inputs.size(); at++) {
      List<Attribute> values = outputOf(Trees.childrenOf(union).get(at));
      aligned.add(
          Nodes.project(
              Nodes.concat(values, values.stream().map(inputs.get(at)::marginOf).toList()),
              inputs.get(at).plan));
    }
    LogicalPlan wider = Nodes.withChildren(union, aligned.toArray(LogicalPlan[]::new));
    List<Attribute> columns = outputOf(wider);
    Map<ExprId, Attribute> margins = new HashMap<>();
    for (int at = 0; at < columns.size() / 2; at++) {
      margins.put(columns.get(at).exprId(), columns.get(columns.size() / 2 + at));
    }
    return new CarriedMargins(wider, margins);
  }

  private static boolean keepsColumns(LogicalPlan node) {
    return node instanceof Filter
        || node instanceof Sort
        || node instanceof GlobalLimit
        || node instanceof LocalLimit
        || node instanceof Offset
        || node instanceof Window
        || node instanceof Join;
  }
}
