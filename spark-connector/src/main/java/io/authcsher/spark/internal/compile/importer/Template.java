package io.authcsher.spark.internal.compile.importer;

import io.authcsher.query.plan.Handle;
import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.catalyst.Attempts;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PrettyAttribute;

/** An expression of Catalyst with numbered holes, which stand for an opaque function's operands. */
final class Template implements Handle {
  private final Expression body;
  private final Map<Integer, ExprId> correlated;

  /**
   * Takes a body whose holes are bound references.
   *
   * @param correlated the holes that a subquery refers to, each with the column that it expects
   */
  Template(Expression body, Map<Integer, ExprId> correlated) {
    this.body = body;
    this.correlated = correlated;
  }

  Expression fill(List<Expression> operands) {
    correlated.forEach(
        (hole, expected) -> {
          if (!(operands.get(hole) instanceof Attribute column
              && column.exprId().equals(expected))) {
            throw unreachableOuterColumn();
          }
        });
    return withHoles(hole -> operands.get(hole.ordinal()));
  }

  static Refusal unreachableOuterColumn() {
    return Refusal.ofQuery(
        "a subquery refers to a protected or a computed column of the outer query",
        "Join on the table's own clear columns instead.");
  }

  @Override
  public String describe(List<String> operands) {
    return withHoles(hole -> new PrettyAttribute(operands.get(hole.ordinal()), hole.dataType()))
        .sql();
  }

  @Override
  public boolean mayFail() {
    return Attempts.mayFail(body);
  }

  @Override
  public boolean canBeTried() {
    return Attempts.canBeTried(body);
  }

  @Override
  public boolean equatesOperands() {
    return Attempts.equatesOperands(body);
  }

  private Expression withHoles(Function<BoundReference, Expression> filling) {
    return body.transformUp(
        Trees.rule(part -> part instanceof BoundReference hole ? filling.apply(hole) : part));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Template template && body.semanticEquals(template.body);
  }

  @Override
  public int hashCode() {
    return body.semanticHash();
  }
}
