package io.authcsher.spark.internal.catalyst.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.alias;
import static io.authcsher.spark.internal.catalyst.Nodes.aliasesOf;
import static io.authcsher.spark.internal.catalyst.Nodes.idsOf;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static io.authcsher.spark.internal.catalyst.Nodes.project;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DataTypes;

/** Adds a column NAME_error, of zeros, after each that depends on an encrypted number. */
final class ErrorColumns {
  private final SparkRemainder remainder;
  private final Set<ExprId> encrypted = new HashSet<>();

  private ErrorColumns(SparkRemainder remainder) {
    this.remainder = remainder;
  }

  static SparkRemainder addedTo(SparkRemainder remainder) {
    ErrorColumns analysis = new ErrorColumns(remainder);
    analysis.follow(remainder.plan());
    List<Attribute> given = outputOf(remainder.plan());
    List<Expression> columns = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (int at = 0; at < given.size(); at++) {
      columns.add(given.get(at));
      names.add(remainder.names().get(at));
      if (analysis.encrypted.contains(given.get(at).exprId())) {
        columns.add(alias(new Literal(0.0, DataTypes.DoubleType), "error"));
        names.add(remainder.names().get(at) + "_error");
      }
    }
    return new SparkRemainder(
        project(columns, remainder.plan()),
        names,
        remainder.leaves(),
        remainder.semantics(),
        remainder.writer());
  }

  private void follow(LogicalPlan node) {
    List<LogicalPlan> children = Trees.childrenOf(node);
    children.forEach(this::follow);
    Trees.parts(node, "subqueries", LogicalPlan.class).forEach(this::follow);
    List<Attribute> columns = outputOf(node);
    Map<ExprId, Expression> aliases = aliasesOf(node);
    for (int at = 0; at < columns.size(); at++) {
      int position = at;
      ExprId id = columns.get(at).exprId();
      boolean depends;
      if (node instanceof CTERelationRef) {
        depends =
            remainder
                .leaves()
                .get(SparkRemainder.partOf(node))
                .remainder()
                .outputs()
                .get(at)
                .encrypted();
      } else if (node instanceof Union) {
        depends = children.stream().anyMatch(child -> isEncrypted(outputOf(child).get(position)));
      } else if (node instanceof Expand) {
        depends =
            Trees.parts(node, "projections", Object.class).stream()
                .anyMatch(
                    row -> isEncrypted(Trees.parts(row, "toList", Expression.class).get(position)));
      } else if (node instanceof Generate rows && !idsOf(rows.child()).contains(id)) {
        depends = isEncrypted((Expression) rows.generator());
      } else {
        depends = aliases.containsKey(id) && isEncrypted(aliases.get(id));
      }
      if (depends) {
        encrypted.add(id);
      }
    }
  }

  private boolean isEncrypted(Expression value) {
    return Trees.walk(value)
        .anyMatch(
            part ->
                part instanceof Attribute column
                    ? encrypted.contains(column.exprId())
                    : part instanceof SubqueryExpression subquery
                        && !Collections.disjoint(idsOf(subquery.plan()), encrypted));
  }
}
