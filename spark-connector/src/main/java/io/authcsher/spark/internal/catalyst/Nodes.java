package io.authcsher.spark.internal.catalyst;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.AesEncrypt;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.DivModLike;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PrettyAttribute;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import scala.Option;

/** Reads and builds the common nodes of Catalyst's plans, with Java's collections. */
public final class Nodes {
  private Nodes() {}

  public static List<Attribute> outputOf(LogicalPlan node) {
    return Trees.parts(node, "output", Attribute.class);
  }

  /** Returns a set that the caller may change. */
  public static Set<ExprId> idsOf(LogicalPlan node) {
    return outputOf(node).stream()
        .map(Attribute::exprId)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** Returns a set that the caller may change. */
  public static Set<ExprId> referencesOf(List<? extends Expression> expressions) {
    return expressions.stream()
        .flatMap(expression -> Trees.parts(expression, "references", Attribute.class).stream())
        .map(Attribute::exprId)
        .collect(Collectors.toCollection(HashSet::new));
  }

  public static Set<ExprId> referencesOf(Expression expression) {
    return referencesOf(List.of(expression));
  }

  public static List<Expression> expressionsOf(LogicalPlan node) {
    return Trees.parts(node, "expressions", Expression.class);
  }

  public static List<Expression> concat(
      List<? extends Expression> first, List<? extends Expression> second) {
    return Stream.<Expression>concat(first.stream(), second.stream()).toList();
  }

  public static LogicalPlan childOf(LogicalPlan node) {
    return Trees.childrenOf(node).get(0);
  }

  /** Returns what a filter or a join demands of a row, as the conditions that AND joins. */
  public static List<Expression> conditionsOf(LogicalPlan node) {
    return expressionsOf(node).stream().flatMap(Nodes::conjuncts).toList();
  }

  /** Spark calls aes_encrypt deterministic, although most of its modes draw an IV for each call. */
  public static boolean drawsRandomIv(Expression part) {
    return part instanceof AesEncrypt cipher
        && !(cipher.mode().foldable()
            && String.valueOf(Trees.spelledOut(cipher.mode()).eval(null)).equalsIgnoreCase("ECB"))
        && !(cipher.iv().foldable()
            && Trees.spelledOut(cipher.iv()).eval(null) instanceof byte[] iv
            && iv.length > 0);
  }

  public static boolean hasSubquery(Expression expression) {
    return Trees.walk(expression).anyMatch(SubqueryExpression.class::isInstance);
  }

  /** Returns true if a row can fail in a division, or in a piece that uses those columns alone. */
  public static boolean mayFailOn(Set<ExprId> columns, Expression expression) {
    return Trees.walk(expression)
        .filter(part -> part instanceof DivModLike || columns.containsAll(referencesOf(part)))
        .anyMatch(Attempts::mayFail);
  }

  /** Returns the definition of each column that a projection or an aggregate names. */
  public static Map<ExprId, Expression> aliasesOf(LogicalPlan node) {
    Map<ExprId, Expression> definitions = new HashMap<>();
    for (Expression output : expressionsOf(node)) {
      if (output instanceof Alias alias) {
        definitions.put(alias.exprId(), alias.child());
      }
    }
    return definitions;
  }

  public static Expression substituted(Expression expression, Map<ExprId, Expression> columns) {
    return expression.transformUp(
        Trees.rule(
            part ->
                part instanceof Attribute column
                    ? columns.getOrDefault(column.exprId(), part)
                    : part));
  }

  public static Attribute attributeOf(Expression named) {
    return ((NamedExpression) named).toAttribute();
  }

  /** Returns a new column. */
  public static Alias alias(Expression value, String name) {
    return alias(value, name, NamedExpression.newExprId());
  }

  public static Alias alias(Expression value, String name, ExprId id) {
    return CaseClasses.make(
        Alias.class,
        value,
        name,
        id,
        Trees.seqOf(List.of()),
        Option.empty(),
        Trees.seqOf(List.of()));
  }

  /** Returns the value under the name and the id of an existing column. */
  public static Expression aliasAs(Expression value, Attribute column) {
    return value instanceof Attribute same && same.exprId().equals(column.exprId())
        ? value
        : alias(value, column.name(), column.exprId());
  }

  public static Attribute attribute(String name, DataType type, boolean nullable, ExprId id) {
    return CaseClasses.make(
        AttributeReference.class,
        name,
        type,
        nullable,
        Metadata.empty(),
        id,
        Trees.seqOf(List.of()));
  }

  public static Project project(List<? extends Expression> outputs, LogicalPlan child) {
    return CaseClasses.make(Project.class, Trees.seqOf(outputs), child);
  }

  /** Returns the plan's columns under the names and ids of as many others. */
  public static LogicalPlan renamed(LogicalPlan plan, List<Attribute> names) {
    Iterator<Attribute> columns = outputOf(plan).iterator();
    List<Expression> outputs = new ArrayList<>();
    names.forEach(name -> outputs.add(aliasAs(columns.next(), name)));
    return project(outputs, plan);
  }

  public static LogicalPlan filter(List<Expression> conditions, LogicalPlan child) {
    return conditions.stream()
        .reduce(And::new)
        .<LogicalPlan>map(all -> new Filter(all, child))
        .orElse(child);
  }

  public static Join join(
      LogicalPlan left, LogicalPlan right, JoinType type, List<Expression> conditions) {
    return new Join(
        left,
        right,
        type,
        Option.apply(conditions.stream().reduce(And::new).orElse(null)),
        JoinHint.NONE());
  }

  public static Aggregate aggregate(
      List<? extends Expression> keys, List<? extends Expression> outputs, LogicalPlan child) {
    return CaseClasses.make(Aggregate.class, Trees.seqOf(keys), Trees.seqOf(outputs), child);
  }

  /** Returns the rows of all the plans, under the columns of the first. */
  public static LogicalPlan union(List<? extends LogicalPlan> inputs) {
    return inputs.size() == 1 ? inputs.get(0) : CaseClasses.make(Union.class, Trees.seqOf(inputs));
  }

  public static LogicalPlan withChildren(LogicalPlan node, LogicalPlan... children) {
    Iterator<LogicalPlan> next = Arrays.asList(children).iterator();
    return node.mapChildren(old -> next.next());
  }

  /** Changes the plan of each of a node's own subqueries. */
  public static LogicalPlan withSubqueries(LogicalPlan node, UnaryOperator<LogicalPlan> change) {
    return (LogicalPlan)
        node.transformExpressionsUp(
            Trees.rule(
                part ->
                    part instanceof SubqueryExpression subquery
                        ? (Expression)
                            Trees.call(subquery, "withNewPlan", change.apply(subquery.plan()))
                        : part));
  }

  /** Returns an expression as people would write it, for messages. */
  public static String textOf(Expression expression) {
    return expression
        .transformUp(
            Trees.rule(
                part ->
                    part instanceof Alias alias
                        ? alias.child()
                        : part instanceof Attribute column
                            ? new PrettyAttribute(column.name(), column.dataType())
                            : part))
        .sql()
        .replace("scalarsubquery()", "(SELECT ...)");
  }

  /** Returns the conditions that AND joins. */
  public static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof And both
        ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
        : Stream.of(condition);
  }
}
