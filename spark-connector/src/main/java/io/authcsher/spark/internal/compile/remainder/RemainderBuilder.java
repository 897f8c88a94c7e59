package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.query.plan.Relation;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.compile.importer.PartPlan;
import io.authcsher.spark.internal.compile.remainder.SparkRemainder.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntUnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;

/** Joins the steps that end each part of a query, and those that follow the parts, in one plan. */
public final class RemainderBuilder {
  private record Part(PartPlan plan, IntUnaryOperator inputs) {}

  private final List<Part> parts = new ArrayList<>();

  /** Returns the remainder of a query that is one part, and has these columns. */
  public static SparkRemainder ofOne(PartPlan part, List<Attribute> columns) {
    RemainderBuilder builder = new RemainderBuilder();
    builder.parts.add(new Part(part, IntUnaryOperator.identity()));
    return builder.build(
        SparkRemainder.leaf(0, columns.stream().map(Attribute::newInstance).toList()),
        columns.stream().map(Attribute::name).toList());
  }

  /** Adds the next part, given the position of each of its fragments among the query's inputs. */
  public void add(PartPlan part, List<Integer> inputs) {
    parts.add(new Part(part, inputs::get));
  }

  /**
   * Takes the settings of the thread's session.
   *
   * @param plan one in which a {@link SparkRemainder#leaf} stands for each part
   */
  public SparkRemainder build(LogicalPlan plan, List<String> names) {
    List<Boolean> encrypted =
        EncryptedOutputs.of(
            plan, (part, column) -> parts.get(part).plan.outputs().get(column).encrypted());
    BiPredicate<Integer, Integer> hasMargin =
        (part, column) -> parts.get(part).plan.outputs().get(column).margin() != null;
    List<Boolean> noised = EncryptedOutputs.of(plan, hasMargin);
    List<SparkRemainder.Output> outputs = new ArrayList<>();
    for (int at = 0; at < names.size(); at++) {
      boolean exact = encrypted.get(at) && !noised.get(at);
      outputs.add(new SparkRemainder.Output(names.get(at), exact ? Role.EXACT : Role.PLAIN));
      if (noised.get(at)) {
        outputs.add(new SparkRemainder.Output(names.get(at) + SparkRemainder.ERROR, Role.MARGIN));
      }
    }
    List<Relation.Opened> leaves = new ArrayList<>();
    LogicalPlan whole =
        Plans.rewrite(
            noised.contains(true) ? withMargins(plan, noised, hasMargin) : plan,
            node ->
                node instanceof CTERelationRef
                    ? export(parts.get(SparkRemainder.numberOf(node)), outputOf(node), leaves)
                    : node);
    return SparkRemainder.of(
        Plans.rewrite(whole, node -> withNullableCasts(Plans.withSpecialDates(node))),
        outputs,
        leaves);
  }

  /** Puts a margin after each column that has noise. */
  private static LogicalPlan withMargins(
      LogicalPlan plan, List<Boolean> noised, BiPredicate<Integer, Integer> hasMargin) {
    CarriedMargins carried = CarriedMargins.of(plan, hasMargin);
    List<Attribute> values = outputOf(plan);
    List<Expression> columns = new ArrayList<>();
    for (int at = 0; at < values.size(); at++) {
      columns.add(values.get(at));
      if (noised.get(at)) {
        columns.add(carried.marginOf(values.get(at)));
      }
    }
    return Nodes.project(columns, carried.plan());
  }

  /**
   * Opened columns allow NULL, so Spark would refuse to cast an array of them to one that does not.
   */
  private static LogicalPlan withNullableCasts(LogicalPlan node) {
    return (LogicalPlan)
        node.transformExpressionsUp(
            Trees.rule(
                part ->
                    part instanceof Cast cast && !(cast.dataType() instanceof AtomicType)
                        ? Trees.copyOf(
                            cast,
                            field -> field instanceof DataType type ? type.asNullable() : field)
                        : part));
  }

  private static LogicalPlan export(
      Part part, List<Attribute> columns, List<Relation.Opened> leaves) {
    PartPlan plan =
        columns.size() > part.plan.outputs().size() ? part.plan.withMargins() : part.plan;
    return plan.export(
        columns,
        (opened, attributes) -> {
          leaves.add(
              new Relation.Opened(
                  part.inputs.applyAsInt(opened.fragment()),
                  opened.keys(),
                  opened.columns(),
                  opened.variants(),
                  opened.neverEmpty()));
          return SparkRemainder.leaf(leaves.size() - 1, attributes);
        });
  }
}
