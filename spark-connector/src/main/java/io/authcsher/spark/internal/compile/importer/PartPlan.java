package io.authcsher.spark.internal.compile.importer;

import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.split.Split;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.NullsLast$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;

/**
 * The steps that turn the opened rows of a part's fragments into the part's rows.
 *
 * @param rows a relation whose leaves are {@link Relation.Opened}
 */
public record PartPlan(Relation rows, List<Split.Output> outputs) {
  /** Returns the plan that gives, after its outputs, the margin of each that has noise. */
  public PartPlan withMargins() {
    return new PartPlan(
        rows,
        Stream.concat(
                outputs.stream(),
                outputs.stream()
                    .flatMap(output -> Stream.ofNullable(output.margin()))
                    .map(margin -> new Split.Output(margin, false)))
            .toList());
  }

  /** Returns true if it has a function that the planner does not know. */
  public boolean hasOpaqueFunction() {
    List<io.authcsher.query.plan.Expression> values = new ArrayList<>();
    outputs.forEach(output -> values.add(output.expression()));
    for (Relation next = rows; next instanceof Relation.Step step; next = step.input()) {
      values.addAll(step.expressions());
    }
    return values.stream()
        .anyMatch(
            value -> value.contains(io.authcsher.query.plan.Expression.Opaque.class::isInstance));
  }

  /**
   * Returns the steps as a plan of Catalyst's, under the thread's settings.
   *
   * @param columns those that the plan is to give, one for each output
   * @param leaves gives the node that stands for some opened rows, under these attributes
   */
  public LogicalPlan export(
      List<Attribute> columns, BiFunction<Relation.Opened, List<Attribute>, LogicalPlan> leaves) {
    Export export = new Export(leaves);
    LogicalPlan input = export.planOf(rows);
    return Nodes.project(
        IntStream.range(0, columns.size())
            .mapToObj(
                at ->
                    Nodes.aliasAs(
                        export.values.export(outputs.get(at).expression()), columns.get(at)))
            .toList(),
        input);
  }

  private static final class Export {
    private final BiFunction<Relation.Opened, List<Attribute>, LogicalPlan> leaves;
    private final Map<Integer, Attribute> attributes = new HashMap<>();
    private final ExpressionExporter values =
        new ExpressionExporter(new Builtins(Builtins.dialectOf(SQLConf.get())), this::attributeOf);

    Export(BiFunction<Relation.Opened, List<Attribute>, LogicalPlan> leaves) {
      this.leaves = leaves;
    }

    LogicalPlan planOf(Relation relation) {
      if (relation instanceof Relation.Opened opened) {
        return leaves.apply(opened, opened.columns().stream().map(this::attributeOf).toList());
      }
      if (relation instanceof Relation.Join join) {
        return Nodes.join(
            planOf(join.left()),
            planOf(join.right()),
            Inner$.MODULE$,
            join.conditions().stream().map(values::export).toList());
      }
      LogicalPlan input = planOf(((Relation.Step) relation).input());
      if (relation instanceof Relation.Filter filter) {
        return new Filter(values.export(filter.condition()), input);
      }
      if (relation instanceof Relation.Sort sort) {
        return CaseClasses.make(
            Sort.class,
            Trees.seqOf(sort.order().stream().map(this::orderOf).toList()),
            true,
            input);
      }
      Relation.Limit limit = (Relation.Limit) relation;
      LogicalPlan rest = limit.skip() == 0 ? input : new Offset(integer(limit.skip()), input);
      return limit.count() == Relation.Limit.ALL
          ? rest
          : new GlobalLimit(integer(limit.count()), new LocalLimit(integer(limit.count()), rest));
    }

    private SortOrder orderOf(Relation.SortKey key) {
      return CaseClasses.make(
          SortOrder.class,
          values.export(key.expression()),
          key.ascending() ? Ascending$.MODULE$ : Descending$.MODULE$,
          key.nullsFirst() ? NullsFirst$.MODULE$ : NullsLast$.MODULE$,
          Trees.seqOf(List.of()));
    }

    private Attribute attributeOf(Column column) {
      return attributes.computeIfAbsent(
          column.id(),
          absent ->
              Nodes.attribute(
                  column.name(),
                  CatalystTypes.toSpark(column.type()),
                  true,
                  NamedExpression.newExprId()));
    }

    private static Expression integer(int number) {
      return new Literal(number, DataTypes.IntegerType);
    }
  }
}
