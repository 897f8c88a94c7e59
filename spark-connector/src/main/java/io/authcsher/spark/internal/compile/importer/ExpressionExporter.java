package io.authcsher.spark.internal.compile.importer;

import io.authcsher.query.lower.Crossing;
import io.authcsher.query.plan.Expression;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Turns a plan's expressions into Catalyst's, for Spark to evaluate.
 *
 * @param columns gives what stands for each column
 */
record ExpressionExporter(
    Builtins builtins,
    Function<Expression.Column, org.apache.spark.sql.catalyst.expressions.Expression> columns) {
  org.apache.spark.sql.catalyst.expressions.Expression export(Expression expression) {
    if (expression instanceof Expression.Column column) {
      return columns.apply(column);
    }
    if (expression instanceof Expression.Literal literal) {
      return CatalystTypes.toSpark(literal);
    }
    List<org.apache.spark.sql.catalyst.expressions.Expression> operands = new ArrayList<>();
    for (Expression operand : expression.operands()) {
      operands.add(export(operand));
    }
    if (expression instanceof Expression.Call call) {
      return builtins.make(call, operands);
    }
    if (expression instanceof Expression.Opaque opaque) {
      return opaque.handle() instanceof Crossing crossing
          ? CrossingSearch.of(crossing, operands.get(0), opaque.type(), builtins)
          : ((Template) opaque.handle()).fill(operands);
    }
    throw new IllegalArgumentException("Spark cannot evaluate a protected value");
  }
}
