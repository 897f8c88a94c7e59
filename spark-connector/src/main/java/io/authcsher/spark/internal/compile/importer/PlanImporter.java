package io.authcsher.spark.internal.compile.importer;

import io.authcsher.query.plan.Expression.Protected;
import io.authcsher.query.plan.Handle;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Relation.Definition;
import io.authcsher.query.plan.Relation.JoinKind;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.RecordsViewReader;
import io.authcsher.spark.internal.read.TableLeaf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.PrettyAttribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.types.DataTypes;

/**
 * Reads the nodes of Catalyst's analysed plan that lie above a protected table.
 *
 * @param leaves the tables whose protected columns the query uses, by side
 * @param names what to call a protected column in messages
 */
record PlanImporter(
    List<TableLeaf> leaves,
    Function<Attribute, String> names,
    ExpressionImporter expressions,
    AggregateImporter aggregates) {
  private static final Map<JoinType, JoinKind> OUTER_JOINS =
      Map.of(
          LeftOuter$.MODULE$, JoinKind.LEFT_OUTER,
          RightOuter$.MODULE$, JoinKind.RIGHT_OUTER,
          FullOuter$.MODULE$, JoinKind.FULL_OUTER,
          LeftSemi$.MODULE$, JoinKind.LEFT_SEMI,
          LeftAnti$.MODULE$, JoinKind.LEFT_ANTI);

  /** A subplan that uses no protected column. */
  record ClearPlan(LogicalPlan plan) implements Handle {
    @Override
    public String describe(List<String> operands) {
      return plan.nodeName();
    }
  }

  Relation read(LogicalPlan node) {
    if (Trees.walk(node).noneMatch(below -> leafAt(below).isPresent())) {
      return new Relation.Clear(new ClearPlan(node));
    }
    Optional<TableLeaf> leaf = leafAt(node);
    if (leaf.isPresent()) {
      return scan(leaf.get());
    }
    if (node instanceof Join join) {
      return join(join);
    }
    if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    }
    Relation input = read(Trees.childrenOf(node).get(0));
    if (node instanceof Project) {
      return project(input, Trees.parts(node, "projectList", Expression.class));
    }
    if (node instanceof Filter filter) {
      return new Relation.Filter(input, expressions.read(filter.condition()));
    }
    if (node instanceof Sort) {
      return new Relation.Sort(
          input, Trees.parts(node, "order", SortOrder.class).stream().map(this::sortKey).toList());
    }
    if (node instanceof GlobalLimit limit) {
      return new Relation.Limit(input, 0, numberOf(limit.limitExpr()));
    }
    if (node instanceof Offset offset) {
      return new Relation.Limit(input, numberOf(offset.offsetExpr()), Relation.Limit.ALL);
    }
    if (node instanceof SubqueryAlias
        || node instanceof View
        || node instanceof ResolvedHint
        || node instanceof LocalLimit
        || node instanceof Repartition) {
      return input;
    }
    throw unsupported(node);
  }

  private Optional<TableLeaf> leafAt(LogicalPlan node) {
    return leaves.stream().filter(leaf -> leaf.plan().fastEquals(node)).findFirst();
  }

  private Relation scan(TableLeaf leaf) {
    int side = leaves.indexOf(leaf);
    Map<Integer, Protected> columns = new HashMap<>();
    for (Attribute attribute : leaf.protectedAttributes()) {
      columns.put(
          expressions.track(attribute).id(),
          leaf.describe(attribute).onSide(side, names.apply(attribute)));
    }
    Attribute file =
        Nodes.attribute(
            RecordsViewReader.FILE + side, DataTypes.LongType, true, NamedExpression.newExprId());
    return new Relation.Scan(leaf, side, expressions.column(file), columns);
  }

  private Relation project(Relation input, List<Expression> outputs) {
    List<Definition> definitions = new ArrayList<>();
    for (Expression output : outputs) {
      if (output instanceof Alias alias) {
        definitions.add(define(alias.toAttribute(), alias.child()));
      }
    }
    return new Relation.Project(input, definitions);
  }

  private Definition define(Attribute column, Expression definition) {
    return new Definition(expressions.define(column, definition), expressions.read(definition));
  }

  private Relation join(Join join) {
    JoinKind kind =
        join.joinType() instanceof InnerLike ? JoinKind.INNER : OUTER_JOINS.get(join.joinType());
    if (kind == null) {
      throw unsupported(join);
    }
    return new Relation.Join(
        kind,
        read(join.left()),
        read(join.right()),
        join.condition().isDefined()
            ? List.of(expressions.read(join.condition().get()))
            : List.of());
  }

  /** Gives each key and each aggregate a column, and puts the rest in a projection above them. */
  private Relation aggregate(Aggregate node) {
    Relation input = read(node.child());
    Map<Expression, Attribute> grouped = new HashMap<>();
    List<Definition> keys = new ArrayList<>();
    for (Expression given : Trees.parts(node, "groupingExpressions", Expression.class)) {
      Expression key = given instanceof Alias alias ? alias.child() : given;
      Attribute column = key instanceof Attribute attribute ? attribute : newColumn(key);
      keys.add(define(column, key));
      if (!key.foldable()) {
        grouped.put(key.canonicalized(), column);
      }
    }
    List<Relation.Aggregated> calls = new ArrayList<>();
    List<Expression> outputs = new ArrayList<>();
    for (Expression output : Trees.parts(node, "aggregateExpressions", Expression.class)) {
      outputs.add(
          !(output instanceof Alias)
              ? output
              : output.mapChildren(
                  child ->
                      child.transformDown(Trees.rule(part -> columnFor(part, grouped, calls)))));
    }
    return project(new Relation.Aggregate(input, keys, calls), outputs);
  }

  private Expression columnFor(
      Expression part, Map<Expression, Attribute> grouped, List<Relation.Aggregated> calls) {
    Attribute column = grouped.get(part.canonicalized());
    if (column == null && part instanceof AggregateExpression call) {
      column = newColumn(call);
      grouped.put(call.canonicalized(), column);
      calls.add(
          new Relation.Aggregated(
              expressions.track(column), expressions.read(call), aggregates.formulaOf(call)));
    }
    return column == null ? part : column;
  }

  private static Attribute newColumn(Expression value) {
    return Nodes.attribute(
        value.transformUp(Trees.rule(PlanImporter::withoutQualifier)).sql(),
        value.dataType(),
        value.nullable(),
        NamedExpression.newExprId());
  }

  private static Expression withoutQualifier(Expression part) {
    return part instanceof Attribute column
        ? new PrettyAttribute(column.name(), column.dataType())
        : part;
  }

  private Relation.SortKey sortKey(SortOrder order) {
    return new Relation.SortKey(
        expressions.read(order.child()),
        order.isAscending(),
        order.nullOrdering() instanceof NullsFirst$);
  }

  private static int numberOf(Expression constant) {
    return Constants.evaluate(constant).orElseThrow().number().intValueExact();
  }

  private static Refusal unsupported(LogicalPlan node) {
    String remedy =
        "Run the parts under it as queries of their own, and apply it to their opened results.";
    if (node instanceof Distinct || node instanceof Deduplicate) {
      remedy = "Use GROUP BY on clear columns or categories.";
    } else if (node instanceof Expand) {
      remedy = "Group by the finest columns, and roll the opened result up.";
    }
    return Refusal.of(
        node.nodeName(), "only filters, joins, one aggregate, sorting and limits can", remedy);
  }
}
